//! TextGrids, Audacity labels, RTTM, and tables as text and as workbooks.
#![no_main]

use unguise_formats::annotation::{Annotation, write_textgrid};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(annotation) = Annotation::parse("file".as_ref(), bytes) else { return };
    for tier in &annotation.tiers {
        let spans = tier.turns.first().and_then(|turn| annotation.select(Some(&tier.name), Some(&turn.label)).ok());
        assert!(spans.unwrap_or_default().is_sorted_by(|a, b| a.0 < a.1 && a.1 <= b.0));
        assert!(Annotation::parse("file".as_ref(), write_textgrid(&tier.turns, 1.0).as_bytes()).is_ok());
    }
});
