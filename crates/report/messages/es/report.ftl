examiner-findings = Apreciaciones propias del perito
examiner-findings-apart = Son palabras del perito. No han intervenido en la razón de verosimilitud.

result = Resultado detallado
result-interval = intervalo del 95{"\u00A0"}%: { $range }
result-no-interval = sin intervalo
result-held = limitada a la cota, sin intervalo
result-2004 = según el estimador de 2004
result-if-questioned = Disimulo de la voz dubitada
result-if-suspect = y de la indubitada
result-probability = Probabilidad
result-calibrated-on = Calibrada con
result-undone = se revierte mejor con un desplazamiento de { $semitones } semitonos
result-set = fijado por el perito
result-on-nothing = nada: la población no permite valorarlo
result-on-normal = voces normales
result-on-simulated = disimulo simulado
result-on-real = disimulo real
result-log = log₁₀ LR { $log }, validada como calibración { $number }. La calibración por sí sola daría { $unbounded }.
result-bounded = La razón se limita al valor más extremo que respalda la validación.
result-fit = La razón tiene en cuenta una probabilidad del { $chance } de que la población no se ajuste a estas grabaciones (atipicidad { $atypicality }; la de la propia población es de aproximadamente 0 ± { $deviation }).
result-poor-fit = Eso la acerca a 1. Una población más próxima al caso en voces, idioma y condiciones de grabación podría permitir un resultado más fuerte.
result-listed = Aquí figuran las { $count } razones más altas, y todos los pares en el archivo lrs.csv.
result-disguises = Disimulo: dubitada; indubitada
result-simulated = simulado
result-refused = Rechazado: { $reason }; { $remedy }

recordings = Grabaciones
exhibit-questioned = Dubitada: { $name }
exhibit-known = Indubitada, { $suspect }: { $name }
exhibit-format = Formato
exhibit-channel = { $rate } Hz, canal { $channel } de { $channels }
exhibit-quality = Calidad
exhibit-measures = Relación señal-ruido de { $snr } dB, habla hasta { $bandwidth } kHz, { $clipped } de saturación
exhibit-telephone = tratada como habla telefónica ({ $line })
exhibit-surroundings = Entorno
exhibit-room = Tan reverberante como una sala típica de { $seconds } s
exhibit-dry = Poca reverberación
exhibit-background = voces, música o un zumbido en las pausas
exhibit-plain-noise = ruido uniforme en las pausas
exhibit-regions = Fragmentos
exhibit-region-count = Marcados: { $count }; se enumeran en el anexo
exhibit-second-voice = Segunda voz
exhibit-second-voice-for = Unos { $seconds } s del habla parecen de otra persona.
exhibit-speech = Habla encontrada
exhibit-speech-found = { $seconds } s entre { $start } s y { $end } s, en color oscuro
exhibit-voice = Voz
exhibit-voiced = { $share } de habla sonora
exhibit-pitch =
    mediana de F0 de { $hz } Hz, { $semitones ->
        [one] 1 semitono
       *[other] { $semitones } semitonos
    } por { $side ->
        [below] debajo
       *[above] encima
    } de lo habitual en ese sexo
exhibit-screening = Detección de disimulo
exhibit-strained = forzada
exhibit-overruled = sustituida por el criterio del perito
exhibits-questioned = Dubitadas
exhibits-known = Indubitadas
exhibits-speech = Habla (s)
exhibits-snr = SNR (dB)

population = Población de referencia
population-source = Procedencia
population-size = Tamaño
population-counts = { $speakers } hablantes, { $recordings } grabaciones
population-minutes = { $minutes } minutos de habla
population-days = Días de grabación

validation = Validación
validation-how = Los hablantes de la población se compararon entre sí en las condiciones del caso, excluyendo de la calibración a los hablantes de cada ensayo. Como se conocen las respuestas correctas, los ensayos muestran con qué frecuencia estas razones inducen a error.
validation-none = No se calibró nada, porque no se pudo comparar ningún par.
validation-allowances-stored = Las correcciones de cada calibración figuran en el archivo findings.json.
calibration-number = calibración { $number }
calibration-mean = media de { $seconds } s
calibration-weights = Pesos de los modelos
calibration-mixture = mezcla de { $numbers }
calibration-mixture-how = Cada ensayo pasó por la detección de disimulo, se valoró con esas calibraciones y se mezcló igual que el caso. Las voces verdaderas de los ensayos son las de: { $shares }.
trial-counts = { $same } de mismo hablante, de { $speakers } hablantes; { $different } de distinto hablante, de { $pairs } pares
caption-tippett = Gráfico de Tippett. Cuanto más separadas están las curvas, mejor se distingue a los hablantes. Inducen a error los ensayos de mismo hablante a la izquierda de 0 y los de distinto hablante a su derecha.
caption-scores = Las puntuaciones en que se basa la calibración. Una puntuación más alta indica mayor parecido.
metric-cllr = Coste del logaritmo de la razón de verosimilitud, Cllr (0 es perfecto y 1 equivale a no informar)
metric-min-cllr = Lo mismo con calibración ideal y sin cotas
metric-eer = Tasa de igual error
metric-different = Hablantes distintos con una razón mayor que 1; de 10 o más; de 100 o más
metric-same = Mismo hablante con una razón menor que 1; de 1/10 o menos
metric-bounds = Razones que respalda la validación
sensitivity = Sensibilidad
sensitivity-how = Cuál habría sido cada razón si una circunstancia hubiera sido distinta. Ninguno de estos valores sustituye a la razón indicada.
sensitivity-reported = Indicada: { $ratio }
sensitivity-population = Calibrada con una mitad de los hablantes de la población; con la otra
sensitivity-methods =
    Sin corregir por el ajuste de la población: con { $estimator ->
        [sources] el estimador de 2004
       *[logistic] calibración logística
    }; con PAV; con calibración bigaussiana
sensitivity-speech = Con la primera mitad del habla dubitada; con la segunda
sensitivity-refused = rechazada
sensitivity-too-short = demasiado corta para dividirla

chart-log-ratio = log10 de la razón de verosimilitud
chart-trials = Ensayos (%)
chart-tippett-same = Mismo hablante, esta LR o menor
chart-tippett-different = Distinto hablante, esta LR o mayor
chart-this-case = Este caso
chart-score = Puntuación normalizada
chart-scores-same = Puntuaciones de mismo hablante
chart-scores-different = Puntuaciones de distinto hablante
chart-time = Tiempo (s)

method = Método
method-speech-title = Habla.
method-speech = El habla se distingue de pausas, ruido y tonos por su potencia en la banda telefónica. Los canales nunca se mezclan.
method-conditions-title = Condiciones.
method-conditions = Las grabaciones de la población se llevan, por simulación, a la línea, la sala, el ruido y la duración del habla dubitada en un lado y de la indubitada en el otro. Si la validación menciona una línea por la que no ha pasado una grabación del caso, esa grabación pasa también por ella.
method-disguise-title = Disimulo.
method-disguise = En cada grabación se buscan, por separado, ocho tipos de disimulo. Para cada par de voces verosímil, los dos lados de la población se llevan también a esas voces, por simulación salvo que tenga grabaciones reales de ellas, y las razones se promedian según las probabilidades de la detección. Cuando un desplazamiento del tono podría revertir el disimulo, se prueban varios y se conserva la mejor puntuación, tanto en el caso como en cada ensayo. Las personas cambian su voz más que una simulación, y la calibración lo tiene en cuenta según lo medido en emociones actuadas. La razón promediada se valida y acota en su conjunto, aplicando la detección a cada ensayo.
method-scores-title = Puntuaciones.
method-scores = Una puntuación mide cuánto se parecen dos voces, en relación con lo que cada una se parece a las de la población.
method-2004-title = La razón.
method-2004 = Procede de una reconstrucción del estimador de Künzel, Gonzalez-Rodriguez y Ortega-García (2004), que el perito eligió en lugar del habitual: la densidad de la puntuación entre las propias de la persona sospechosa, dividida por su densidad entre las de la población. No tiene en cuenta el ajuste de la población y carece de intervalo.
method-calibration-title = Calibración.
method-calibration = Una regresión logística regularizada sobre los ensayos de la población convierte una puntuación en una razón de verosimilitud. Cada hablante y cada par de hablantes cuentan una vez, y no se usan pares de distinto sexo declarado.
method-fit-title = Ajuste.
method-fit = Dos grabaciones que comparten una sala, un idioma o un texto ausentes de la población parecen más semejantes de lo que son. Cuanto más se alejan de la población, mayor es la corrección, que solo acerca la razón a 1. No todos estos desajustes pueden detectarse.
method-bounds-title = Cotas.
method-bounds = La razón se mantiene dentro de lo que respalda la validación (cotas empíricas inferior y superior, Vergeer et al. 2016).
method-interval-title = El intervalo.
method-interval = Se obtiene puntuando, calibrando y acotando de nuevo sin cada octava parte de los hablantes de la población (jackknife). Muestra solo el efecto del tamaño de la población. Una razón limitada a una cota o a 1 no tiene intervalo.
scale = Escala verbal: { $name }
scale-ratio = Razón, o su inversa
scale-under = menos de { $ratio }
scale-or-more = { $ratio } o más
scale-no-support = sin apoyo

signature-covers = La firma abarca este informe y su anexo.
annex = Anexo: archivos y programa
annex-how = Un valor SHA-256 es la huella de un archivo. Si un archivo conserva la que aquí figura, no ha cambiado desde que se examinó.
annex-annotation = { $name } (los fragmentos marcados)
annex-more-regions = y { $count } más en el archivo findings.json
annex-population = Representa todas sus grabaciones y las etiquetas de estas. No se nombra a los voluntarios.
annex-program = Programa
annex-system = Sistema
annex-engine = Modelo
