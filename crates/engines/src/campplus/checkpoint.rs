//! Reads the float arrays of a PyTorch checkpoint, running no code from it.
//!
//! A checkpoint is a zip file of raw storages and a pickle that names them. The pickle's instructions are
//! followed only to build inert values: a call is recorded as its arguments, and never made.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::rc::Rc;

use zip::ZipArchive;

use crate::{Error, Result, Tensors};

#[derive(Clone)]
enum Value {
    Number(usize),
    /// A string, or the name of a class or function.
    Text(Rc<str>),
    /// A tuple, or a call's arguments.
    Items(Rc<[Value]>),
    Other,
}

/// The keys and values, in turn, that the pickle puts in dictionaries.
fn dictionary_items(mut pickle: &[u8]) -> Option<Vec<Value>> {
    let (mut stack, mut marks, mut memo, mut items) = (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
    let number = |pickle: &mut &[u8], bytes: usize| {
        Some(pickle.split_off(..bytes)?.iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    };
    let text = |pickle: &mut &[u8], bytes: usize| {
        Some(Value::Text(std::str::from_utf8(pickle.split_off(..bytes)?).ok()?.into()))
    };
    let from = |stack: &mut Vec<Value>, start: usize| (start <= stack.len()).then(|| stack.split_off(start));
    loop {
        let value = match *pickle.split_off_first()? {
            b'.' => return Some(items),
            // Protocol, mark, remember, and fill a dictionary: none of these pushes a value.
            0x80 => number(&mut pickle, 1).map(|_| None)?,
            b'(' => {
                marks.push(stack.len());
                None
            }
            code @ (b'q' | b'r') => {
                memo.insert(number(&mut pickle, if code == b'q' { 1 } else { 4 })?, Value::clone(stack.last()?));
                None
            }
            b'u' => {
                items.extend(from(&mut stack, marks.pop()?)?);
                None
            }
            code @ (b'h' | b'j') => Some(memo.get(&number(&mut pickle, if code == b'h' { 1 } else { 4 })?)?.clone()),
            b'K' => Some(Value::Number(number(&mut pickle, 1)?)),
            b'M' => Some(Value::Number(number(&mut pickle, 2)?)),
            b'J' => Some(Value::Number(number(&mut pickle, 4)?)),
            b'X' => number(&mut pickle, 4).and_then(|bytes| text(&mut pickle, bytes)).map(Some)?,
            // A global's module and name, each ending a line.
            b'c' => {
                let end = pickle.iter().enumerate().filter(|(_, byte)| **byte == b'\n').nth(1)?.0;
                Some(text(&mut pickle, end + 1)?)
            }
            b'}' | b')' | 0x88 | 0x89 => Some(Value::Other),
            b't' => Some(Value::Items(from(&mut stack, marks.pop()?)?.into())),
            code @ 0x85..=0x87 => {
                let start = stack.len().checked_sub(usize::from(code - 0x84))?;
                Some(Value::Items(stack.split_off(start).into()))
            }
            // A storage's description stands for the storage, and a call's arguments for its result.
            b'Q' => None,
            b'R' => stack.pop().zip(stack.pop()).map(|(arguments, _function)| Some(arguments))?,
            _ => return None,
        };
        stack.extend(value);
    }
}

/// The storage's name, the offset in it and the shape, if `value` is a float tensor in row-major order.
fn float_tensor(value: &Value) -> Option<(&str, usize, Vec<usize>)> {
    use Value::{Items, Number, Text};
    let Items(arguments) = value else { return None };
    let [Items(storage), Number(offset), Items(shape), Items(strides), ..] = &arguments[..] else { return None };
    let [_, Text(kind), Text(name), ..] = &storage[..] else { return None };
    let numbers = |items: &[Value]| {
        items.iter().map(|item| if let Number(n) = item { Some(*n) } else { None }).collect::<Option<Vec<_>>>()
    };
    let (shape, strides) = (numbers(shape)?, numbers(strides)?);
    let size = |size: usize, (&length, &stride): (&usize, &usize)| {
        size.checked_mul(length).filter(|_| length == 1 || stride == size)
    };
    shape.iter().zip(&strides).rev().try_fold(1, size).filter(|_| shape.len() == strides.len())?;
    (&**kind == "torch\nFloatStorage\n").then_some((name, *offset, shape))
}

/// Each float array as a matrix of its first dimension by all the others.
pub fn read_checkpoint(bytes: &[u8]) -> Result<Tensors> {
    let broken =
        |cause: &dyn std::fmt::Display| Error::Model(format!("it is not a readable PyTorch checkpoint ({cause})"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| broken(&cause))?;
    let mut read = |name: &str| {
        let (mut file, mut content) =
            (archive.by_name(&format!("archive/{name}")).map_err(|cause| broken(&cause))?, Vec::new());
        file.read_to_end(&mut content).map_err(|cause| broken(&cause)).map(|_| content)
    };
    let items =
        dictionary_items(&read("data.pkl")?).ok_or_else(|| broken(&"its pickle is not a plain list of arrays"))?;
    let mut tensors = Tensors::default();
    for pair in items.as_chunks::<2>().0 {
        let (Value::Text(name), Some((storage, offset, shape))) = (&pair[0], float_tensor(&pair[1])) else { continue };
        let values: Vec<f32> =
            read(&format!("data/{storage}"))?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let values = values
            .get(offset..)
            .and_then(|rest| rest.get(..shape.iter().product()))
            .ok_or_else(|| broken(&format!("`{name}` is cut short")))?;
        tensors.put(name, shape.iter().skip(1).product(), values);
    }
    Ok(tensors)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// {"w": _rebuild_tensor_v2(storage "0", offset 1, shape (2, 2), strides (2, 1))}
    const PICKLE: &[u8] =
        b"\x80\x02}q\x00(X\x01\0\0\0wctorch._utils\n_rebuild_tensor_v2\n((X\x07\0\0\0storagectorch\nFloatStorage\n\
        X\x01\0\0\x000K\x05tQK\x01K\x02q\x01h\x01\x86K\x02K\x01\x86\x89tRu.";

    fn checkpoint(pickle: &[u8]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in
            [("archive/data.pkl", pickle), ("archive/data/0", bytemuck::cast_slice(&[0.0f32, 1.0, 2.0, 3.0, 4.0]))]
        {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    #[test]
    fn arrays_are_read_and_no_change_to_the_pickle_panics() {
        assert_eq!(read_checkpoint(&checkpoint(PICKLE)).unwrap().get("w", [2, 2]).unwrap(), [1.0, 2.0, 3.0, 4.0]);
        for at in 0..PICKLE.len() {
            assert!(read_checkpoint(&checkpoint(&PICKLE[..at])).is_err());
            for byte in [0, b't', b'R', b'h', 0x87, 0xff] {
                let changed = [&PICKLE[..at], &[byte], &PICKLE[at + 1..]].concat();
                drop(read_checkpoint(&checkpoint(&changed)));
            }
        }
    }

    #[test]
    fn a_call_is_never_made() {
        let folder = std::env::temp_dir().join(format!("unguise-pickle-{}", std::process::id()));
        let path = folder.to_str().unwrap().as_bytes();
        let pickle = [b"\x80\x02cos\nmkdir\nX", &(path.len() as u32).to_le_bytes()[..], path, b"\x85R."].concat();
        assert!(read_checkpoint(&checkpoint(&pickle)).is_ok() && !folder.exists());
    }
}
