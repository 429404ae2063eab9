//! NIST SPHERE: a text header of `name -type value` lines, then the samples.

use super::raw::{Coding, Layout};
use super::{Opened, Source, Stream};
use crate::{Error, Result};

pub fn open(source: Source, head: &[u8]) -> Result<Opened> {
    let (head, size) = (String::from_utf8_lossy(head), source.byte_len().unwrap_or(0));
    let start: u64 =
        (head.lines().nth(1).and_then(|line| line.trim().parse().ok()).filter(|start| (16..=size).contains(start)))
            .ok_or_else(|| Error::damaged("its SPHERE header gives no usable size"))?;
    let text = |name: &str| {
        let mut lines = head.lines().take_while(|line| line.trim() != "end_head").map(str::split_whitespace);
        lines.find_map(|mut words| (words.next()? == name).then(|| words.nth(1))?)
    };
    // A rate may be written as a real number.
    let number = |name: &str| text(name).and_then(|text| text.parse::<f64>().ok()).map(|number| number as u64);
    let rate_hz = number("sample_rate").ok_or_else(|| Error::damaged("its SPHERE header gives no `sample_rate`"))?;
    let channels = number("channel_count").unwrap_or(1) as usize;
    let mut stream = Stream::new("SPHERE", u32::try_from(rate_hz).unwrap_or(u32::MAX), channels)?;
    let (coding, width) = match (text("sample_coding").unwrap_or("pcm"), text("sample_byte_format")) {
        ("pcm", order @ (None | Some("1" | "01" | "10" | "012" | "210" | "0123" | "3210"))) => {
            let big_endian = order.is_some_and(|order| order.ends_with('0'));
            (Coding::Integer { big_endian }, number("sample_n_bytes").unwrap_or(2).clamp(1, 16) as usize)
        }
        ("ulaw" | "mu-law", _) => (Coding::Ulaw, 1),
        ("alaw", _) => (Coding::Alaw, 1),
        ("pcm", Some(other)) | (other, _) => return Err(Error::Unsupported(format!("{other:?} in SPHERE"))),
    };
    let layout = Layout { coding, block_bytes: width * channels, block_frames: 1 };
    let present = layout.frames(size - start);
    if let Some(declared) = number("sample_count").filter(|&declared| declared != present) {
        let [declared_s, present_s] = [declared, present].map(|frames| stream.seconds(frames));
        stream.repairs.push(format!("the header declares {declared_s:.2} s; all {present_s:.2} s present were read"));
    }
    layout.open(source, stream, start, size - start)
}
