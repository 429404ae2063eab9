phonetics = Perfil fonético
phonetics-what = Estas mediciones automáticas describen las voces. F0 es la frecuencia fundamental, es decir, el tono. Los formantes F1 a F4 son las resonancias de la faringe y la boca, promediadas sobre las vocales.
phonetics-apart = Nada de esto es una prueba adicional, y nada debe multiplicarse por la razón de verosimilitud. La comparación automática se basa en el mismo sonido, que se contaría dos veces. Estas cifras no se han validado como prueba de quién habló.
phonetics-f0 = Mediana de F0 (Hz)
phonetics-f0-range = Rango de F0 (semitonos)
phonetics-measured = { $name }; { $seconds } s de habla
phonetics-speakers = { $speakers } hablantes
phonetics-table = El rango de F0 es el intercuartílico. Un guion indica que había demasiado poco para medir.
phonetics-shares = Bajo cada valor figura la proporción de hablantes de la población con un valor menor. La fila de la población da la mediana y el 80 % central de sus hablantes, tal como se grabaron y con su voz normal.
phonetics-no-population = La población tiene demasiado poco audio para medirla.
phonetics-spectrum = El espectro medio a largo plazo, con la media de 0,5 a 3 kHz como 0 dB. Depende siempre del micrófono, además de la voz.
phonetics-spectrum-marked = No es fiable para:
phonetics-frequency = Frecuencia (kHz)
phonetics-level = Nivel (dB)
phonetics-median = Población: mediana
phonetics-middle = Población: 80 % central
phonetics-marked = Un valor con una letra no es fiable. No debe deducirse de él ni un parecido ni una diferencia.
phonetics-caveat = { $caveat ->
    [line] Una línea telefónica recorta las frecuencias más bajas y más altas, y con ello desplaza los formantes.
    [noise] El ruido oculta las partes más débiles del habla.
    [room] La reverberación de la sala emborrona el habla.
    [disguise] La voz está o puede estar disimulada, lo que puede alterar cualquier medida.
   *[short] Hay tan poca habla que el valor depende de las palabras pronunciadas.
}
