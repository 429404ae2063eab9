//! How a language writes numbers.

#[derive(Clone, Debug)]
pub struct NumberFormat {
    pub decimal_mark: String,
    pub group_mark: String,
    /// A whole part with fewer digits than this is not grouped.
    pub grouped_from: usize,
}

/// As programs write numbers.
impl Default for NumberFormat {
    fn default() -> Self {
        NumberFormat { decimal_mark: ".".into(), group_mark: String::new(), grouped_from: 0 }
    }
}

impl NumberFormat {
    /// A number as Rust writes it, or a fraction of two, as the language does.
    pub fn write(&self, number: &str) -> String {
        if let Some((numerator, denominator)) = number.split_once('/') {
            return format!("{}/{}", self.write(numerator), self.write(denominator));
        }
        let digits = number.trim_start_matches('-');
        let is_negative = digits.len() < number.len() && digits.contains(|digit| !"0.".contains(digit));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut written = String::from(if is_negative { "-" } else { "" });
        for (index, digit) in whole.char_indices() {
            if index > 0 && whole.len() >= self.grouped_from && (whole.len() - index) % 3 == 0 {
                written += &self.group_mark;
            }
            written.push(digit);
        }
        if fraction.is_empty() { written } else { written + &self.decimal_mark + fraction }
    }

    pub fn fixed(&self, value: f64, digits: usize) -> String {
        self.write(&format!("{value:.digits$}"))
    }

    /// With as many decimals as it has.
    pub fn plain(&self, value: f64) -> String {
        self.write(&value.to_string())
    }
}
