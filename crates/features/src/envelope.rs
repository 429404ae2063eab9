//! The spectral envelope: what is left of a power spectrum once the harmonics are averaged away.
//!
//! The harmonics of a high voice lie further apart than narrow filters are wide, so those measure the pitch rather
//! than the vocal tract. The mean over one harmonic spacing always holds exactly one harmonic, wherever it is centred.

/// Unvoiced frames are analysed as if at this pitch.
pub(crate) const UNVOICED_HZ: f32 = 200.0;

/// The spacing of the harmonics, given an F0 that is zero where there are none.
pub(crate) fn spacing_hz(f0_hz: f32) -> f32 {
    if f0_hz > 0.0 { f0_hz } else { UNVOICED_HZ }
}

/// Replaces each power by `gain` times the mean over `spacing` bins. Below the fundamental, the envelope is level.
pub(crate) fn smooth(powers: &mut [f32], spacing: f64, gain: f64) {
    // Sums from the top down keep the weak high bins exact.
    let (bins, scale) = (powers.len(), gain / spacing);
    let mut above = vec![0.0f64; bins + 1];
    (0..bins).rev().for_each(|bin| above[bin] = above[bin + 1] + f64::from(powers[bin]));
    let at = |place: f64| {
        let bin = place as u32;
        let (own, next) = (above[bin as usize], above[bin as usize + 1]);
        own + (place - f64::from(bin)) * (next - own)
    };
    let (lowest, highest) = (spacing / 2.0, bins as f64 - spacing - 0.01);
    for (bin, power) in (0u32..).zip(powers) {
        let low = (f64::from(bin) + 0.5 - lowest).clamp(lowest, highest);
        *power = ((at(low) - at(low + spacing)) * scale).max(0.0) as f32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
