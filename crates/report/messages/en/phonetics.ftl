## The phonetic picture

phonetics = Phonetic picture
phonetics-what = These automatic measurements describe the voices. F0 is the pitch. The formants F1 to F4 are the resonances of the throat and mouth, averaged over the vowels.
phonetics-apart = None of this is further evidence, and none of it may be multiplied into the likelihood ratio. The automatic comparison draws on the same sound, so it would be counted twice. These figures have not been validated as evidence of who spoke.
phonetics-f0 = Median F0 (Hz)
phonetics-f0-range = F0 range (semitones)
phonetics-measured = { $name }; { $seconds } s of speech
phonetics-speakers = { $speakers } speakers
phonetics-table = The range of F0 is that between its quartiles. A dash means that there was too little to measure.
phonetics-shares = Below each value is the share of the population's speakers with a lower one. The population's row gives the median and the middle 80 % of its speakers, as they were recorded and in their normal voice.
phonetics-no-population = The population has too little audio to be measured.
phonetics-spectrum = The long-term average spectrum, with the mean of 0.5 to 3 kHz as 0 dB. It always depends on the microphone as well as on the voice.
phonetics-spectrum-marked = It is unreliable for:
phonetics-frequency = Frequency (kHz)
phonetics-level = Level (dB)
phonetics-median = Population: median
phonetics-middle = Population: middle 80 %
phonetics-marked = A value with a letter is unreliable. Neither a likeness nor a difference should be read from it.
phonetics-caveat = { $caveat ->
    [line] A telephone line cuts off the lowest and highest frequencies, and so shifts the formants.
    [noise] Noise hides the weaker parts of the speech.
    [room] The room's reverberation blurs the speech.
    [disguise] The voice is or may be disguised, which can change every measure.
   *[short] There is so little speech that the value depends on the words spoken.
}
