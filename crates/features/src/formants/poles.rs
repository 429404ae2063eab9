//! The resonances of an envelope, by selective linear prediction.
//!
//! The band from 0 Hz to some top is taken for a whole spectrum. Its cosine transform is an autocorrelation, Levinson's
//! recursion gives the predictor, and each pair of the predictor's complex roots is a resonance.

use std::f64::consts::PI;
use std::sync::LazyLock;

use realfft::num_complex::Complex64;

/// An envelope is given at the middles of so many equal parts of its band.
pub const POINTS: usize = 96;
const MAX_ORDER: usize = 15;

static COSINES: LazyLock<[[f64; MAX_ORDER + 1]; POINTS]> = LazyLock::new(|| {
    std::array::from_fn(|point| {
        std::array::from_fn(|lag| (PI * lag as f64 * (point as f64 + 0.5) / POINTS as f64).cos())
    })
});

#[derive(Clone, Copy, Debug)]
pub struct Pole {
    pub hz: f32,
    pub bandwidth_hz: f32,
}

pub struct Autocorrelation {
    lags: [f64; MAX_ORDER + 1],
    top_hz: f32,
}

impl Autocorrelation {
    pub fn of(powers: &[f32; POINTS], top_hz: f32) -> Self {
        let mut lags = [0.0; MAX_ORDER + 1];
        for (&power, cosines) in powers.iter().zip(COSINES.iter()) {
            lags.iter_mut().zip(cosines).for_each(|(lag, cosine)| *lag += f64::from(power) * cosine);
        }
        // White noise 80 dB down keeps the recursion well conditioned.
        lags[0] *= 1.0 + 1e-8;
        Autocorrelation { lags, top_hz }
    }

    /// The coefficients of zᵖ + a₁zᵖ⁻¹ + … + aₚ, the highest power first.
    fn predictor(&self, order: usize) -> [f64; MAX_ORDER + 1] {
        let mut a = [0.0; MAX_ORDER + 1];
        a[0] = 1.0;
        let mut error = self.lags[0];
        for step in 1..=order {
            let reflection = -(0..step).map(|i| a[i] * self.lags[step - i]).sum::<f64>() / error;
            let before = a;
            (1..=step).for_each(|i| a[i] += reflection * before[step - i]);
            error *= 1.0 - reflection * reflection;
        }
        a
    }

    /// The resonances of the predictor of some `order`, from the lowest up.
    pub fn poles(&self, order: usize) -> Vec<Pole> {
        let hz_per_radian = self.top_hz / std::f32::consts::PI;
        let pole = |root: Complex64| Pole {
            hz: (root.im as f32).abs().atan2(root.re as f32) * hz_per_radian,
            bandwidth_hz: -(root.norm_sqr() as f32).ln() * hz_per_radian,
        };
        let mut poles = Vec::with_capacity(order / 2);
        complex_roots(&mut self.predictor(order)[..=order], |root| poles.push(pole(root)));
        poles.sort_by(|a, b| a.hz.total_cmp(&b.hz));
        poles
    }
}

/// Either square root, without the angles that `Complex::sqrt` goes through.
fn square_root(z: Complex64) -> Complex64 {
    let larger = ((z.norm_sqr().sqrt() + z.re.abs()) / 2.0).sqrt().max(f64::MIN_POSITIVE);
    let smaller = z.im / (2.0 * larger);
    if z.re >= 0.0 { Complex64::new(larger, smaller) } else { Complex64::new(smaller, larger) }
}

/// One root of a polynomial by Laguerre's method, unless it fails to settle.
fn root(polynomial: &[f64], mut z: Complex64) -> Option<Complex64> {
    let degree = (polynomial.len() - 1) as f64;
    for round in 1..50 {
        let [mut value, mut slope, mut half_bend] = [Complex64::ZERO; 3];
        for coefficient in polynomial {
            half_bend = half_bend * z + slope;
            slope = slope * z + value;
            value = value * z + coefficient;
        }
        let spread =
            square_root((slope * slope * (degree - 1.0) - value * half_bend * (2.0 * degree)) * (degree - 1.0));
        let divisor = if (slope * spread.conj()).re >= 0.0 { slope + spread } else { slope - spread };
        let step = value * degree / divisor;
        // A shorter step now and then breaks a cycle.
        z -= if round % 8 == 0 { step * 0.5 } else { step };
        // Convergence is cubic, so the next step would be lost in rounding.
        if step.norm_sqr() < 1e-8 {
            return Some(z);
        }
    }
    None
}

/// Hands `take` one of each conjugate pair of roots of a monic polynomial, which is divided by each in turn.
fn complex_roots(mut polynomial: &mut [f64], mut take: impl FnMut(Complex64)) {
    while polynomial.len() > 2 {
        let Some(z) = root(polynomial, Complex64::new(0.85, 0.4)) else { return };
        let is_real = z.im.abs() < 1e-5;
        let factor: &[f64] = if is_real { &[-z.re] } else { &[-2.0 * z.re, z.norm_sqr()] };
        let left = polynomial.len() - factor.len();
        for i in 0..left {
            let quotient = polynomial[i];
            polynomial[i + 1..].iter_mut().zip(factor).for_each(|(term, factor)| *term -= quotient * factor);
        }
        polynomial = &mut polynomial[..left];
        if !is_real {
            take(z);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_all_pole_spectrum_gives_its_poles_back() {
        let resonances = [(350.0, 150.0), (800.0, 200.0), (2_400.0, 160.0), (3_300.0, 250.0), (4_600.0, 400.0)];
        let powers = std::array::from_fn(|point| {
            let z = Complex64::cis(PI * (point as f64 + 0.5) / POINTS as f64);
            let gain = |(hz, bandwidth_hz): (f64, f64)| {
                let pole = Complex64::from_polar((-PI * bandwidth_hz / 1e4).exp(), PI * hz / 5e3);
                ((z - pole) * (z - pole.conj())).norm_sqr().recip()
            };
            // One real pole tilts it.
            (resonances.map(gain).iter().product::<f64>() / (z - 0.7).norm_sqr()) as f32
        });
        let poles = Autocorrelation::of(&powers, 5_000.0).poles(11);
        assert_eq!(poles.len(), 5);
        for (pole, (hz, bandwidth_hz)) in poles.iter().zip(resonances) {
            assert!((f64::from(pole.hz) - hz).abs() < 2.0, "{poles:?}");
            assert!((f64::from(pole.bandwidth_hz) - bandwidth_hz).abs() < 4.0, "{poles:?}");
        }
    }
}
