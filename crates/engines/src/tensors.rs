//! Named arrays with a JSON header, stored as safetensors that carry their own SHA-256.

use std::collections::{BTreeMap, HashMap};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// The header is one metadata entry, because several would be written in no fixed order.
const KEY: &str = "unguise";
/// The checksum is that of the whole file with this in the checksum's place.
const BLANK: [u8; 64] = [b'0'; 64];

#[derive(Clone)]
enum Values {
    Float(Vec<f32>),
    /// Multiples of one step a row, which the array `NAME.step` holds.
    Quantised(Vec<i8>),
    Bytes(Vec<u8>),
}

/// Matrices by name, each rows × columns with one row after another.
#[derive(Clone, Default)]
pub struct Tensors(BTreeMap<String, ([usize; 2], Values)>);

/// Where `checksum` stands in a file's bytes.
fn place(bytes: &[u8], checksum: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = bytes.windows(BLANK.len()).position(|window| window == checksum)?;
    Some(start..start + BLANK.len())
}

impl Tensors {
    pub fn put(&mut self, name: &str, columns: usize, values: &[f32]) {
        self.0.insert(name.into(), ([values.len() / columns.max(1), columns], Values::Float(values.to_vec())));
    }

    /// Stores each number in one byte, to within 1/254 of the largest in its row.
    pub fn put_quantised(&mut self, name: &str, columns: usize, values: &[f32]) {
        let step = |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |step, x| step.max(x.abs() / 127.0));
        let steps: Vec<f32> = values.chunks_exact(columns).map(step).collect();
        let rows = values.chunks_exact(columns).zip(&steps);
        let levels = rows.flat_map(|(row, step)| row.iter().map(move |x| (x / step).round() as i8)).collect();
        self.0.insert(name.into(), ([steps.len(), columns], Values::Quantised(levels)));
        self.put(&format!("{name}.step"), 1, &steps);
    }

    pub fn put_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.0.insert(name.into(), ([1, bytes.len()], Values::Bytes(bytes.to_vec())));
    }

    pub fn bytes(&self, name: &str) -> Option<&[u8]> {
        if let (_, Values::Bytes(bytes)) = self.0.get(name)? { Some(bytes) } else { None }
    }

    /// Rows and columns.
    pub fn shape(&self, name: &str) -> Result<[usize; 2]> {
        self.0.get(name).map(|(shape, _)| *shape).ok_or_else(|| Error::Model(format!("it lacks the array `{name}`")))
    }

    /// The finite numbers of an array that must have this shape.
    pub fn get(&self, name: &str, shape: [usize; 2]) -> Result<Vec<f32>> {
        let found = self.shape(name)?;
        if found != shape {
            return Err(Error::Model(format!("the array `{name}` has shape {found:?}, not {shape:?}")));
        }
        let values = match &self.0[name].1 {
            Values::Float(values) => values.clone(),
            Values::Bytes(bytes) => bytes.iter().copied().map(f32::from).collect(),
            Values::Quantised(levels) => {
                let steps = self.get(&format!("{name}.step"), [shape[0], 1])?;
                let mut values = Vec::with_capacity(levels.len());
                for (row, step) in levels.chunks_exact(shape[1].max(1)).zip(steps) {
                    values.extend(row.iter().map(|&level| f32::from(level) * step));
                }
                values
            }
        };
        if !values.iter().fold(true, |finite, x| finite & x.is_finite()) {
            return Err(Error::Model(format!("the array `{name}` holds a number that is not finite")));
        }
        Ok(values)
    }

    /// The arrays that are stored as they are used, to be changed in place.
    pub(crate) fn floats(&mut self) -> impl Iterator<Item = (&str, &mut [f32])> {
        self.0.iter_mut().filter_map(|(name, (_, values))| match values {
            Values::Float(values) => Some((&name[..], &mut values[..])),
            _ => None,
        })
    }

    /// Adds all of `other` under names that start with `prefix`.
    pub fn nest(&mut self, prefix: &str, other: Tensors) {
        self.0.extend(other.0.into_iter().map(|(name, tensor)| (format!("{prefix}{name}"), tensor)));
    }

    /// Takes out what [`nest`](Self::nest) put in.
    pub fn unnest(&mut self, prefix: &str) -> Tensors {
        let taken = self.0.extract_if(.., |name, _| name.starts_with(prefix));
        Tensors(taken.map(|(name, tensor)| (name[prefix.len()..].to_owned(), tensor)).collect())
    }

    /// The bytes of a file that holds these arrays and the JSON object `header`.
    pub fn encode(&self, mut header: Value) -> Vec<u8> {
        header["checksum"] = String::from_utf8_lossy(&BLANK).into();
        let views = self.0.iter().map(|(name, (shape, values))| {
            let (dtype, bytes) = match values {
                Values::Float(values) => (Dtype::F32, bytemuck::cast_slice(values)),
                Values::Quantised(levels) => (Dtype::I8, bytemuck::cast_slice(levels)),
                Values::Bytes(bytes) => (Dtype::U8, &bytes[..]),
            };
            (name, TensorView::new(dtype, shape.to_vec(), bytes).expect("the shape was taken from the values"))
        });
        let metadata = HashMap::from([(KEY.to_owned(), header.to_string())]);
        let mut bytes = safetensors::serialize(views, Some(metadata)).expect("the views are well formed");
        let (checksum, place) =
            (hex::encode(Sha256::digest(&bytes)), place(&bytes, &BLANK).expect("the header holds it"));
        bytes[place].copy_from_slice(checksum.as_bytes());
        bytes
    }

    /// Reads what [`encode`](Self::encode) wrote, and refuses it if any byte has changed.
    pub fn decode(bytes: &[u8]) -> Result<(Tensors, Value)> {
        let broken =
            |cause: &dyn std::fmt::Display| Error::Model(format!("it is damaged or of another kind ({cause})"));
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|cause| broken(&cause))?;
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(KEY));
        let header = header.ok_or_else(|| broken(&"no unguise header"))?;
        let header: Value = serde_json::from_str(header).map_err(|cause| broken(&cause))?;
        let checksum = header["checksum"].as_str().unwrap_or_default();
        let intact = place(bytes, checksum.as_bytes()).is_some_and(|place| {
            let hash =
                Sha256::new().chain_update(&bytes[..place.start]).chain_update(BLANK).chain_update(&bytes[place.end..]);
            hex::encode(hash.finalize()) == checksum
        });
        if !intact {
            return Err(Error::Model("it is damaged: its content does not match its checksum".into()));
        }
        let mut tensors = Tensors::default();
        for (name, view) in SafeTensors::deserialize(bytes).map_err(|cause| broken(&cause))?.iter() {
            let values = match view.dtype() {
                Dtype::F32 => Values::Float(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::I8 => Values::Quantised(bytemuck::pod_collect_to_vec(view.data())),
                Dtype::U8 => Values::Bytes(view.data().to_vec()),
                other => return Err(broken(&format!("`{name}` is {other}"))),
            };
            let shape = view.shape().try_into().map_err(|_| broken(&format!("`{name}` is not a matrix")))?;
            tensors.0.insert(name.into(), (shape, values));
        }
        Ok((tensors, header))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> Vec<u8> {
        let mut tensors = Tensors::default();
        tensors.put("a", 2, &[1.0, 2.0, 3.0, 4.0]);
        tensors.put_quantised("q", 2, &[127.0, -3.2, 0.0, 0.0]);
        tensors.encode(serde_json::json!({ "format": 1 }))
    }

    #[test]
    fn arrays_come_back_with_their_shapes() {
        let (tensors, header) = Tensors::decode(&file()).unwrap();
        assert_eq!(header["format"], 1);
        assert_eq!(tensors.get("a", [2, 2]).unwrap(), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(tensors.get("q", [2, 2]).unwrap(), [127.0, -3.0, 0.0, 0.0]);
        assert!(tensors.get("a", [1, 4]).is_err() && tensors.get("b", [2, 2]).is_err());
    }

    #[test]
    fn every_changed_byte_and_every_truncation_is_caught() {
        let bytes = file();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(Tensors::decode(&changed).is_err() && Tensors::decode(&bytes[..at]).is_err(), "byte {at}");
        }
    }
}
