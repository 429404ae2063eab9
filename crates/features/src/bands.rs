//! Power in the telephone band, 100 times a second: what speech detection, levels and fingerprints start from.
//!
//! Only that band is used, so a recording and its telephone copy are measured alike.

use unguise_audio::{Signal, TELEPHONE_RATE_HZ};

use crate::Frames;
use crate::mel::Projection;
use crate::spectrum::{Analyser, Window};

pub const BANDS: usize = 16;

/// T steps of [`BANDS`] mel-spaced powers.
pub fn band_powers(signal: &Signal) -> Frames {
    let analyser = Analyser::new(200, 80, Window::Hann, 0.0);
    let filters = Projection::mel_filters(BANDS, 280.0, 3_450.0, analyser.bins(), 4_000.0);
    let mut values = Vec::new();
    analyser.analyse(signal, TELEPHONE_RATE_HZ, |spectra, _| filters.append(spectra, &mut values));
    Frames { dim: BANDS, values }
}

/// The mean power in each band over the steps that pass `pick`; zeros if none does.
pub fn mean_powers(powers: &Frames, pick: impl Fn(usize) -> bool) -> [f32; BANDS] {
    let (mut sums, mut count) = ([0.0f64; BANDS], 0usize);
    for (_, row) in powers.rows().enumerate().filter(|&(step, _)| pick(step)) {
        sums.iter_mut().zip(row).for_each(|(sum, &power)| *sum += f64::from(power));
        count += 1;
    }
    sums.map(|sum| (sum / count.max(1) as f64) as f32)
}

/// The value that `share` of `values` lie below. Reorders them.
pub fn quantile(values: &mut [f32], share: f64) -> f32 {
    let rank = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
