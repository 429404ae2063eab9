language-code = es

number-decimal-mark = ,
number-group-mark = {"\u202F"}
number-grouped-from = 5
number-percent = { $number }{"\u00A0"}%
from-to = de { $low } a { $high }
span = { $start }-{ $end } s
page-of = Página { $page } de { $pages }

list-item = { $item }
joined = { $first }; { $second }
in-english = { $text } [texto original en inglés]

reference = Referencia del caso
examiner = Perito
reviewer = Revisado por
date = Fecha
notes = Observaciones
signature = Firma
signature-place-date = Lugar y fecha

ratio = Razón de verosimilitud
ratio-short = LR
interval = Intervalo del 95{"\u00A0"}%
in-words = En palabras
recording = Grabación
questioned-recording = Grabación dubitada
suspect = Persona sospechosa
questioned-side = Lado dubitado
known-side = Lado indubitado
handling = Tratamiento
trials = Ensayos
allowances = Correcciones
calibration = Calibración
voice =
    { $voice ->
        [none] ninguno
        [high] voz aguda
        [low] voz grave
        [nose] nariz tapada
        [old] voz envejecida
        [young] voz rejuvenecida
        [whisper] susurro
        [changer-up] modulador, más aguda
        [changer-down] modulador, más grave
       *[other] { $voice }
    }
sex =
    { $sex ->
        [m] masculino
        [f] femenino
       *[other] { $sex }
    }
label =
    { $column ->
        [speaker] Hablante
        [session] Sesión
        [sex] Sexo
        [age] Edad
        [language] Idioma
        [device] Dispositivo
        [description] Descripción
        [condition] Condición
        [label] Marcado como
        [tier] Nivel
        [f0_floor] F0 mínima (Hz)
        [f0_ceiling] F0 máxima (Hz)
       *[other] { $column }
    }

stock-same = Quien habla en la grabación dubitada es la persona sospechosa.
stock-different = Quien habla en la grabación dubitada es otra persona de la población de referencia.
stock-weak = apoyo débil
stock-moderate = apoyo moderado
stock-moderately-strong = apoyo moderadamente fuerte
stock-strong = apoyo fuerte
stock-very-strong = apoyo muy fuerte
stock-extremely-strong = apoyo extremadamente fuerte
stock-suspect = persona sospechosa
stock-generic = población genérica
stock-generic-description = Cuarenta adultos que leen audiolibros en inglés en su casa, de LibriSpeech test-clean (Panayotov et al. 2015, CC BY 4.0). Cada capítulo cuenta como una sesión.
stock-as-given = tal como se aportó
stock-some-left-out = se excluyó a algunos hablantes
stock-not-given = no indicado
