//! Other formats, through the `ffmpeg` on the PATH. It may read the one local file, and follows no playlist.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

use super::{Blocks, Opened, Stream, field};
use crate::{Error, Result};

/// Containers that hold their own audio.
const CONTAINERS: &str = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,eac3,flv,matroska,mov,mpeg,mpegts,nistsphere,ogg,qcp,rm,tta,voc,w64,wav,wv";

struct Ffmpeg {
    child: Child,
    samples: ChildStdout,
    log: Option<JoinHandle<Option<String>>>,
}

/// Reads the whole log, so that ffmpeg never waits on it.
fn first_error(log: impl BufRead) -> Option<String> {
    let lines = log.split(b'\n').map_while(|line| line.ok()).map(|line| String::from_utf8_lossy(&line).into_owned());
    // Some lines start with a memory address, which no report should hold.
    lines.reduce(|first, _| first).map(|line| line.rsplit("] ").next().unwrap_or_default().trim().into())
}

fn version() -> Option<String> {
    let output = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).split_whitespace().nth(2)?.into())
}

impl Ffmpeg {
    /// What went wrong, if anything.
    fn finish(&mut self) -> Result<Option<String>> {
        let failed = !self.child.wait()?.success();
        Ok(self.log.take().and_then(|log| log.join().ok()?).or(failed.then(|| "it failed".into())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

impl Blocks for Ffmpeg {
    fn next(&mut self, out: &mut Vec<f32>, stream: &mut Stream, _: u64) -> Result<bool> {
        let mut bytes = Vec::with_capacity(16_384 * stream.channels);
        (&mut self.samples).take(16_384 * stream.channels as u64).read_to_end(&mut bytes)?;
        out.extend(bytes.as_chunks().0.iter().map(|&bytes| f32::from_be_bytes(bytes)));
        if out.is_empty()
            && let Some(cause) = self.finish()?
        {
            return Err(Error::Damaged(format!("ffmpeg says: {cause}")));
        }
        Ok(!out.is_empty())
    }
}

/// `refusal` is what stands if there is no ffmpeg.
pub fn open(path: &Path, refusal: Error) -> Result<Opened> {
    let Some(version) = version() else { return Err(refusal) };
    let mut input = OsString::from("file:");
    input.push(path);
    let mut command = Command::new("ffmpeg");
    command.args([
        "-nostdin",
        "-nostats",
        "-loglevel",
        "error",
        "-protocol_whitelist",
        "file",
        "-format_whitelist",
        CONTAINERS,
        "-i",
    ]);
    command
        .arg(input)
        .args(["-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32be", "-f", "au", "-"])
        .env("AV_LOG_FORCE_NOCOLOR", "1");
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let (samples, log) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
    let mut ffmpeg = Ffmpeg { child, samples, log: Some(std::thread::spawn(|| first_error(BufReader::new(log)))) };
    let mut head = [0; 24];
    if ffmpeg.samples.read_exact(&mut head).is_err() {
        let cause = ffmpeg.finish()?.unwrap_or_default();
        return Err(match refusal {
            Error::Unsupported(what) => {
                Error::Damaged(format!("it holds {what}, and ffmpeg cannot decode it: {cause}"))
            }
            other => other,
        });
    }
    let [start, rate_hz, channels] = [4, 16, 20].map(|at| field(&head, at).map_or(0, u32::from_be_bytes));
    std::io::copy(&mut (&mut ffmpeg.samples).take(start.saturating_sub(24).into()), &mut std::io::sink())?;
    let format = if let Error::Unsupported(what) = refusal { format!("{what}, ") } else { String::new() }
        + "decoded by ffmpeg "
        + &version;
    Ok((Stream::new(format, rate_hz, channels as usize)?, Box::new(ffmpeg)))
}
