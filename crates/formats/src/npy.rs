//! NumPy's `.npy` files.

use std::io::{Result, Write};

/// Little-endian, as Kaldi has them too.
pub fn write_floats(out: &mut dyn Write, values: &[f32]) -> Result<()> {
    values
        .chunks(1 << 14)
        .try_for_each(|part| out.write_all(Vec::from_iter(part.iter().map(|value| value.to_le_bytes())).as_flattened()))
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
