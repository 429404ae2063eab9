//! The spectral envelope: what is left of a power spectrum once the harmonics are averaged away.
//!
//! The harmonics of a high voice lie further apart than narrow filters are wide, so those measure the pitch rather
//! than the vocal tract. The mean over one harmonic spacing always holds exactly one harmonic, wherever it is centred.

use fearless_simd::{Level, dispatch};

/// Unvoiced frames are analysed as if at this pitch.
pub(crate) const UNVOICED_HZ: f32 = 200.0;

/// The spacing of the harmonics, given an F0 that is zero where there are none.
pub(crate) fn spacing_hz(f0_hz: f32) -> f32 {
    if f0_hz > 0.0 { f0_hz } else { UNVOICED_HZ }
}

/// Replaces each power by `gain` times the mean over `spacing` bins. Below the fundamental, the envelope is level.
pub(crate) fn smooth(powers: &mut [f32], spacing: f64, gain: f64) {
    // Sums from the top down keep the weak high bins exact.
    let bins = powers.len();
    let mut above = vec![0.0f64; bins + 1];
    let mut sum = 0.0;
    for (above, &power) in above[..bins].iter_mut().zip(&*powers).rev() {
        sum += f64::from(power);
        *above = sum;
    }
    // The mean from one place on, then from a bin later, and so on.
    let means = |low: f64| {
        let from = |place: f64| {
            let share = place.fract();
            above[place as usize..].array_windows().map(move |[own, next]| own + share * (next - own))
        };
        from(low).zip(from(low + spacing)).map(|(low, high)| ((low - high) * (gain / spacing)).max(0.0) as f32)
    };
    // A bin's mean starts half a spacing below its centre, but no lower and no higher than these.
    let lowest = spacing / 2.0;
    let highest = bins as f64 - spacing - 0.01;
    let first = (spacing - 0.5).ceil() as usize;
    let end = ((highest + lowest - 0.5) as usize + 1).clamp(first, bins);
    powers[..first].fill(means(lowest).next().unwrap_or_default());
    powers[end..].fill(means(highest).next().unwrap_or_default());
    dispatch!(Level::new(), _simd => {
        powers[first..end].iter_mut().zip(means(first as f64 + 0.5 - lowest)).for_each(|(power, mean)| *power = mean);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bin_is_the_plain_mean_of_the_bins_around_it() {
        let powers = Vec::from_iter(unguise_audio::noise(8_000, 128, 0.0, 1).samples.iter().map(|x| x * x));
        for spacing in [1.9, 6.4, 7.5, 28.8] {
            let mut smoothed = powers.clone();
            smooth(&mut smoothed, spacing, 1.0);
            for (bin, got) in smoothed.into_iter().enumerate() {
                let low = (bin as f64 + 0.5 - spacing / 2.0).clamp(spacing / 2.0, 128.0 - spacing - 0.01);
                let overlap = |other: f64| ((other + 1.0).min(low + spacing) - other.max(low)).max(0.0);
                let sum: f64 = (0..).zip(&powers).map(|(other, &power)| overlap(other.into()) * f64::from(power)).sum();
                assert!((f64::from(got) - sum / spacing).abs() < 1e-5, "bin {bin} at {spacing}");
            }
        }
    }

    #[test]
    fn equal_harmonics_at_any_spacing_become_their_mean_power() {
        for spacing in [3, 8, 21] {
            let mut powers: Vec<f32> =
                (0..128).map(|bin| if bin > 0 && bin % spacing == 0 { spacing as f32 } else { 0.0 }).collect();
            smooth(&mut powers, spacing as f64, 2.0);
            assert!(powers.iter().all(|power| (power - 2.0).abs() < 1e-5), "{spacing}: {powers:?}");
        }
    }
}
