validity-title = Validación de un método de comparación de voces
validity-reference = Referencia
validity-scope = Alcance
validity-pass = Cumple
validity-fail = No cumple
validity-passed =
    { $all ->
        [one] Se cumplen los criterios
       *[other] Se cumplen los criterios en las { $all } condiciones
    }
validity-failed =
    { $all ->
        [one] No se cumplen los criterios
       *[other] No se cumplen los criterios en { $failed } de { $all } condiciones
    }
validity-on-test = Se evaluaron con un conjunto de prueba de { $speakers } hablantes, que no intervinieron en la calibración, hecha con otros { $population }.
validity-on-population = Se evaluaron por validación cruzada con los { $speakers } hablantes de la población de referencia.
validity-no-criteria = El laboratorio no fijó criterios propios. Superar la validación solo indica que el método aporta alguna información.

validity-limits = Límites de esta validación
validity-limit-cases = Vale para casos cuyos hablantes, habla y grabaciones se parezcan a los aquí descritos. Corresponde al perito juzgarlo en cada caso.
validity-limit-no-test = No hubo un conjunto de prueba aparte, por lo que no muestra cómo se comporta el método con grabaciones de otra procedencia.
validity-limit-test-days = En el conjunto de prueba, algunos o todos los ensayos de mismo hablante son de un mismo día. Las voces cambian de un día a otro, por lo que estas cifras son mejores de lo que serán en casos reales.
validity-limit-simulated = El disimulo fue simulado, tanto en los ensayos como en la calibración. Las personas que disimulan su voz son más difíciles de reconocer.
validity-limit-screening = El método conocía cada condición. No se ensayaron la detección de disimulo, las comprobaciones que rechazan una grabación ni las voces clonadas.
validity-limit-training = El programa no puede saber si el sistema se entrenó con alguno de estos hablantes. El laboratorio debe descartarlo.

validity-criteria = Criterios
validity-criteria-how = Cada condición debe cumplir todos los criterios. El primero se aplica siempre, según el consenso de Morrison et al. (2021). Exactitud, poder de discriminación y calibración se entienden como en Meuwly et al. (2017).
validity-criteria-plan = El anexo da la huella del plan que los fijó, con la que puede cotejarse con uno depositado de antemano.
validity-characteristic = Característica
validity-measure = Medida
validity-limit = Límite
validity-worst = Peor condición
validity-unmeasured = sin medir
validity-characteristic-of =
    { $criterion ->
        [informative] Exactitud
        [cllr] Exactitud
        [cllr_upper] Exactitud
        [min_cllr] Poder de discriminación
        [eer] Poder de discriminación
        [calibration_loss] Calibración
        [group_cllr] Robustez
       *[other] Evidencia engañosa
    }
validity-criterion =
    { $criterion ->
        [cllr_upper] Extremo superior del intervalo del Cllr
        [min_cllr] Cllr con calibración ideal
        [eer] Tasa de igual error
        [calibration_loss] Cllr perdido en la calibración
        [same_below_1] Mismo hablante con una razón menor que 1
        [same_at_most_tenth] Mismo hablante con una razón de 1/10 o menos
        [different_above_1] Hablantes distintos con una razón mayor que 1
        [different_at_least_10] Hablantes distintos con una razón de 10 o más
        [group_cllr] Cllr más alto de un sexo o una edad
       *[cllr] Cllr
    }

validity-test-set = Conjunto de prueba
validity-cross-validation = Validación cruzada
validity-method-conditions = Las grabaciones de cada lado se llevan, por simulación, a su disimulo, sala, línea, ruido y duración. Se usan grabaciones reales de un disimulo cuando hay suficientes.
validity-method-cross-validation = Los hablantes de la población se reparten en ocho partes. Cada ensayo se puntúa, calibra y acota sin las partes de sus propios hablantes. A las puntuaciones de mismo hablante se les aplican las correcciones que indica cada condición.
validity-method-test = Cada par se valora como un caso, con la calibración y las cotas de toda la población. Su puntuación se toma tal cual, sin corrección. Ningún nombre de hablante ni ningún enunciado figura en ambos conjuntos.
validity-method-figures-title = Cifras.
validity-method-figures = Todas se refieren a las razones tal como se indicarían, dentro de las cotas. El intervalo del Cllr se obtiene remuestreando mil veces a los hablantes, con la calibración fija. Una tasa de 0 solo significa que en estos ensayos no se dio ningún caso.

validity-condition = Condición { $number }
validity-bounds = Razones respaldadas
validity-missed = No se cumple
validity-miss = { $measure }: { $value }
validity-test-plotted = Prueba (en los gráficos)
validity-counts = Hablantes; ensayos de mismo hablante; de distinto hablante
validity-refused = Ensayos rechazados, contados como una razón de 1
validity-caption-entropy = Entropía cruzada empírica. Las razones informan allí donde la curva continua queda por debajo de la curva sin evidencia. Su distancia a la curva ideal es lo que se pierde en la calibración.
validity-groups = Según el hablante indubitado
validity-speakers = Hablantes
validity-same-misleading = Mismo hablante, LR menor que 1
validity-different-misleading = Distintos, LR mayor que 1
validity-too-few = muy pocos hablantes
validity-age-under = menos de { $age }
validity-age-from = { $age } o más
validity-no-groups =
    No hay resultados por { $column ->
        [sex] sexo
       *[age] edad
    }, porque no se indicó.
chart-as-reported = Como se indican
chart-ideal = Calibración ideal
chart-no-evidence = Sin evidencia
chart-prior-odds = log10 de la apuesta a priori
chart-cross-entropy = Entropía cruzada (bits)

validity-plan = Plan
validity-sources = Fuentes
