side-questioned = la grabación dubitada
side-known = el material indubitado
side-named =
    { $name ->
        [suspect] El material indubitado
       *[other] { $name }
    }

refusal-no-speech = no se encontró habla en { $side }
refusal-short = { $side } contiene { $seconds } s de habla y se necesitan { $needed } s
refusal-short-sessions = { $side } contiene { $seconds } s de habla y se necesitan { $needed } s de una misma sesión
refusal-noise = { $side } tiene una relación señal-ruido de { $snr } dB y se necesitan { $needed } dB
refusal-in-population = el habla de «{ $name }» figura también en la población
refusal-label =
    { $side } tiene el { $column ->
        [sex] sexo
       *[language] idioma
    } «{ $value }», que pocos o ninguno tienen en la población ({ $values })
refusal-languages = la grabación dubitada tiene el idioma «{ $questioned }» y el material indubitado, «{ $known }»
refusal-same-speech = el habla dubitada figura también en la grabación indubitada «{ $name }»
refusal-second-voice = «{ $name }» contiene una segunda voz durante unos { $seconds } s
refusal-two-voices = «{ $name }» contiene dos voces, y la principal habla demasiado poco
refusal-few-speakers = la población tiene { $speakers } hablantes y se necesitan { $needed }
refusal-few-usable = la población tiene { $speakers } hablantes, { $usable } de ellos con 6 s de habla, y se necesitan { $needed }
refusal-disguised = { $side } parece contener una voz disimulada ({ $voice }), y la población no tiene audio al que aplicar ese disimulo
refusal-room = { $side } tiene reverberación, y la población no tiene audio al que añadirla
refusal-atypical = las voces o las grabaciones no se parecen a ninguna de la población

remedy-check-file = comprobar el archivo, su canal y el fragmento elegido
remedy-longer = aportar una grabación más larga
remedy-quieter = elegir un fragmento con menos ruido u otra grabación
remedy-filter-speaker = retirar a ese hablante de la población
remedy-label =
    elegir una población de ese { $column ->
        [sex] sexo
       *[language] idioma
    }, escrito de la misma manera
remedy-language = grabar a la persona sospechosa en el idioma de la grabación dubitada
remedy-other-utterances = comparar enunciados distintos
remedy-mark-speaker = marcar los fragmentos del hablante o, tras la escucha, desestimar la detección de una segunda voz
remedy-add-speakers = añadir hablantes, a ser posible con dos grabaciones de días distintos cada uno
remedy-population-disguise = elegir una población con grabaciones, a las que se pueda aplicar el mismo disimulo
remedy-population-room = elegir una población con grabaciones, a las que se pueda añadir la misma reverberación
remedy-population-alike = elegir una población del mismo sexo, idioma y tipo de grabación

note-excluded =
    se excluyeron { $seconds } s de { $sound ->
        [crowd] voces simultáneas
        [repeat] repeticiones de habla anterior
       *[music] música u otros sonidos
    }, en { $places }{ $more ->
        [0] {""}
        [one] {" "}y en 1 lugar más
       *[other] {" "}y en { $more } lugares más
    }
note-other-voice = se excluyeron unos { $seconds } s de habla por ser de otra persona o de un cambio de voz; el resultado corresponde a la voz que se muestra, y la otra puede compararse marcando sus fragmentos
note-copy = Se excluyó { $name } por ser una copia de { $original }.
note-scrap = Se excluyó { $name } por contener muy poca habla.
note-population-left-out =
    { $count ->
        [one] Se excluyó 1 grabación o hablante, por ser una copia o por falta de habla normal.
       *[other] Se excluyeron { $count } grabaciones o hablantes, por ser copias o por falta de habla normal.
    }
note-population-doubles =
    { $count ->
        [one] 1 archivo sin hablante indicado tiene la voz de otro archivo y se atribuye a su hablante.
       *[other] { $count } archivos sin hablante indicado tienen la voz de otro archivo y se atribuyen a su hablante.
    }

caution-longer = { $name } contiene { $seconds } s de habla, y las grabaciones correspondientes de la población, unos { $most } s. La validación se refiere a esa duración menor.
caution-surroundings = { $name } tiene una reverberación o un ruido de fondo que no se pueden aplicar a la población genérica.
caution-more =
    { $count ->
        [one] Hay 1 diferencia más de este tipo.
       *[other] Hay { $count } diferencias más de este tipo.
    }

days-several =
    { $count ->
        [one] 1 hablante se compara consigo mismo
       *[other] { $count } hablantes se comparan consigo mismos
    } entre sesiones distintas.
days-one =
    { $count ->
        [one] 1 hablante no tiene dos sesiones distintas y se considera grabado
       *[other] { $count } hablantes no tienen dos sesiones distintas y se consideran grabados
    } en un solo día. En un caso que abarca varios días, { $trials ->
        [apart] solo intervienen en los ensayos entre hablantes distintos.
       *[lowered] sus puntuaciones de mismo hablante se reducen y dispersan según la variación entre días medida en otros hablantes.
    }

allowance-one-session = Ambos lados declaran la misma sesión, por lo que no se corrige la variación entre días.
allowance-days = Las puntuaciones de un mismo hablante en un mismo día se reducen y dispersan según la variación entre días.
allowance-real-voice = El { $percent } % de cada ensayo de mismo hablante se reduce y dispersa como lo haría un cambio real de voz.
allowance-unknown-change = La razón se mezcla con una razón de 1, en una proporción del { $percent } %, por si el cambio de voz no se parece a ninguno de los medidos.

setting-simulated = disimulo simulado «{ $voice }»
setting-extreme = disimulo simulado «{ $voice }» en grado extremo
setting-real = disimulo real «{ $voice }»
setting-room = sala simulada con { $seconds } s de reverberación
setting-line = línea simulada ({ $line })
setting-no-line = sin línea
setting-noise = ruido a { $snr } dB bajo el habla
setting-background = fondo de la propia grabación a { $snr } dB bajo el habla
setting-no-noise = sin ruido añadido
setting-speech = unos { $seconds } s de habla
setting-all-speech = toda el habla
setting-second-line = { $setting }; y también a través de una línea simulada ({ $line })
setting-counterpart = { $setting }; y también con el disimulo simulado del otro lado
setting-embeddings = vectores de hablante tal como se aportaron
