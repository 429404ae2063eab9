//! The GSM 06.10 full-rate codec, as WAV files pack it.

use oxideav_gsm::{DecoderState, FRAME_SAMPLES, MSGSM_BLOCK_LEN, UnpackedFrame};

use crate::{Error, Result};

/// Bytes in one WAV block of two frames.
pub const BLOCK_BYTES: usize = MSGSM_BLOCK_LEN;

/// Decodes the whole blocks of `data`.
pub fn decode_blocks(data: &[u8]) -> Result<Vec<i16>> {
    let mut decoder = DecoderState::new();
    let mut samples = Vec::with_capacity(data.len() / BLOCK_BYTES * 2 * FRAME_SAMPLES);
    for (index, block) in data.chunks_exact(BLOCK_BYTES).enumerate() {
        let (first, second) = UnpackedFrame::pair_from_msgsm_block(block)
            .map_err(|cause| Error::Damaged(format!("GSM block {}: {cause}", index + 1)))?;
        samples.extend(decoder.decode_frame(&first));
        samples.extend(decoder.decode_frame(&second));
    }
    Ok(samples)
}
