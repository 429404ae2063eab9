refusal-trained-on = das System wurde mit dem Sprachmaterial oder der Stimme von „{ $name }“ angepasst
refusal-population-trained-on = die Population hat außer den { $trained } Sprechern, mit denen das System angepasst wurde, { $usable } verwendbare Sprecher; nötig sind { $needed }
remedy-unadapted = das nicht angepasste System verwenden oder eines, das mit anderen Personen angepasst wurde
note-population-trained-on =
    { $count ->
        [one] 1 Sprecher wurde ausgelassen, da das System mit seiner Stimme angepasst wurde.
       *[other] { $count } Sprecher wurden ausgelassen, da das System mit ihren Stimmen angepasst wurde.
    }
