//! Writes numbers as Kaldi's binary archives and NumPy's `.npy` files hold them.

use std::io::{Result, Write};

fn write_floats(out: &mut dyn Write, values: &[f32]) -> Result<()> {
    out.write_all(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}

/// One entry of an archive: a vector if `shape` has one number, a matrix if it has two.
pub fn write_ark(out: &mut dyn Write, key: &str, shape: &[usize], values: &[f32]) -> Result<()> {
    // White space ends a key.
    let escape = |c: char| {
        if c.is_ascii_whitespace() || c.is_ascii_control() || c == '%' { format!("%{:02X}", c as u8) } else { c.into() }
    };
    write!(out, "{} \0BF{} ", key.chars().map(escape).collect::<String>(), if shape.len() == 1 { 'V' } else { 'M' })?;
    for &size in shape {
        out.write_all(&[4])?;
        out.write_all(&i32::try_from(size).map_err(std::io::Error::other)?.to_le_bytes())?;
    }
    write_floats(out, values)
}

/// A whole file of `rows`, which all have `columns` numbers.
pub fn write_npy<'a>(
    out: &mut dyn Write,
    columns: usize,
    mut rows: impl ExactSizeIterator<Item = &'a [f32]>,
) -> Result<()> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {columns}), }}", rows.len());
    // Version 1.0, with the header padded so that the numbers start at byte 128.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:117}")?;
    rows.try_for_each(|row| write_floats(out, row))
}
