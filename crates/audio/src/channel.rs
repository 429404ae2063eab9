//! Picks the channel to analyse. Channels are never mixed, so they cannot cancel or blend two people.

use crate::{Error, Result};

/// A channel this far below the loudest (60 dB) holds nothing.
const SILENT_POWER_RATIO: f64 = 1e-6;
/// Channels that correlate this well hold the same sound, up to level, polarity and coding noise.
const SAME_CORRELATION: f64 = 0.995;

/// The channel to analyse, and the reason if it was picked from several.
#[derive(Debug, PartialEq)]
pub struct Choice {
    /// Counted from 1.
    pub channel: usize,
    pub note: Option<String>,
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Takes the channel `asked` for, counted from 1, or else the only sound that the file holds.
pub fn choose_channel(channels: &[Vec<f32>], asked: Option<usize>) -> Result<Choice> {
    let present = channels.len();
    match asked {
        Some(asked) if asked == 0 || asked > present => return Err(Error::NoSuchChannel { asked, present }),
        Some(channel) => return Ok(Choice { channel, note: None }),
        None if present == 1 => return Ok(Choice { channel: 1, note: None }),
        None => {}
    }
    let energy: Vec<f64> = channels.iter().map(|channel| dot(channel, channel)).collect();
    let loudest = energy.iter().copied().fold(0.0, f64::max);
    let sounding: Vec<usize> = (0..present).filter(|&i| energy[i] > loudest * SILENT_POWER_RATIO).collect();
    let first = sounding.first().copied().unwrap_or(0);
    let same =
        |&i: &usize| dot(&channels[first], &channels[i]).abs() >= SAME_CORRELATION * (energy[first] * energy[i]).sqrt();
    if !sounding.iter().all(same) {
        return Err(Error::AmbiguousChannels(sounding.len()));
    }
    let reason = if sounding.len() > 1 { "the others hold the same sound" } else { "the others are silent" };
    Ok(Choice { channel: first + 1, note: Some(format!("channel {} of {present} was used: {reason}", first + 1)) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::signal::tests::tone;

    #[test]
    fn only_an_unambiguous_channel_is_chosen() {
        let (a, b) = (tone(200.0, 8_000).samples, tone(310.0, 8_000).samples);
        let inverted: Vec<f32> = a.iter().map(|x| -0.5 * x).collect();
        assert_eq!(choose_channel(&[a.clone(), inverted], None).unwrap().channel, 1);
        assert_eq!(choose_channel(&[vec![0.0; 8_000], a.clone()], None).unwrap().channel, 2);
        let different = [a, b];
        assert!(matches!(choose_channel(&different, None), Err(Error::AmbiguousChannels(2))));
        assert_eq!(choose_channel(&different, Some(2)).unwrap(), Choice { channel: 2, note: None });
        assert!(choose_channel(&different, Some(3)).is_err());
    }
}
