//! The only use of the network: fetching published files. The usual proxy variables apply.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use unguise_corpus::{Context, Digest, Error, Result};
use ureq::http::{Response, StatusCode};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// A server that stays silent this long is given up on. It is also the longest pause that a busy one is granted.
const PATIENCE: Duration = Duration::from_secs(60);
/// How many pauses a busy server is granted for one file.
const PAUSES: usize = 3;
/// How many files are fetched from one server at a time.
pub const CONNECTIONS: usize = 4;

#[derive(Clone, Copy)]
pub struct Published<'a> {
    pub url: &'a str,
    pub sha256: &'a str,
    pub bytes: usize,
}

/// Says how a file differs from what was published, if it does.
type Verdict = std::result::Result<(), String>;

impl Published<'_> {
    pub fn verify(&self, content: &[u8]) -> Verdict {
        self.verify_size(content.len() as u64)?;
        self.verify_digest(Digest::of_bytes(content))
    }

    fn verify_size(&self, bytes: u64) -> Verdict {
        if bytes == self.bytes as u64 { Ok(()) } else { Err(format!("it has {bytes} bytes, not {}", self.bytes)) }
    }

    fn verify_digest(&self, sha256: Digest) -> Verdict {
        if sha256.to_string() == self.sha256 {
            Ok(())
        } else {
            Err(format!("its SHA-256 is {sha256}, not {}", self.sha256))
        }
    }

    fn mismatch(&self, cause: impl Display) -> Error {
        Error::input(self.url, format!("did not give the published file: {cause}"))
    }
}

/// The system's certificates, among which a laboratory's proxy is, and Mozilla's for a system that has none.
fn trusted() -> TlsConfig {
    let own = rustls_native_certs::load_native_certs().certs;
    let all = own.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    TlsConfig::builder().root_certs(RootCerts::from(all.map(|der| Certificate::from_der(der).to_owned()))).build()
}

/// Keeps its connections open from one file to the next.
pub struct Downloader<'a> {
    agent: ureq::Agent,
    /// What else the user can do when a download fails.
    alternative: &'a str,
    context: &'a Context<'a>,
}

impl<'a> Downloader<'a> {
    pub fn new(alternative: &'a str, context: &'a Context<'a>) -> Self {
        let config = ureq::Agent::config_builder()
            .tls_config(trusted())
            .user_agent(concat!("unguise/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE));
        Downloader { agent: config.build().new_agent(), alternative, context }
    }

    fn failed(&self, url: &str, cause: impl Display) -> Error {
        let remedy = format!("run the command again to resume, or {}", self.alternative);
        Error::input(url, format!("the download failed: {cause}\n  {remedy}"))
    }

    /// Waits as long as a server that has had too many requests asks.
    fn pause(&self, response: &Response<ureq::Body>) -> Result<()> {
        let asked_s = response.headers().get("Retry-After").and_then(|value| value.to_str().ok()?.parse().ok());
        let pause_s = asked_s.unwrap_or(u64::MAX).min(PATIENCE.as_secs());
        self.context.monitor.note(&format!("the server is busy; waiting {pause_s} s"));
        (0..pause_s).try_for_each(|_| self.context.check().map(|()| std::thread::sleep(Duration::from_secs(1))))
    }

    /// Asks for a file from the byte `start` on. The server may send all of it even so.
    fn request(&self, url: &str, start: u64) -> Result<Response<ureq::Body>> {
        let mut pauses = 0..PAUSES;
        loop {
            self.context.check()?;
            let mut request = self.agent.get(url);
            if start > 0 {
                request = request.header("Range", format!("bytes={start}-"));
            }
            let response = request.call().map_err(|cause| self.failed(url, cause))?;
            match response.status() {
                status if status.is_success() => return Ok(response),
                StatusCode::TOO_MANY_REQUESTS if pauses.next().is_some() => self.pause(&response)?,
                status => return Err(self.failed(url, format!("the server answered {status}"))),
            }
        }
    }

    /// A small file that has no published size or hash, and so can be neither resumed nor verified.
    pub fn unverified(&self, url: &str, max_bytes: u64) -> Result<Vec<u8>> {
        let body = self.request(url, 0)?.into_body();
        body.into_with_config().limit(max_bytes).read_to_vec().map_err(|cause| self.failed(url, cause))
    }

    /// Adds what `file` lacks, and gives its new length.
    fn complete(&self, published: &Published, file: &mut File, path: &Path) -> Result<u64> {
        let due = published.bytes as u64;
        let mut held = file.metadata().map_err(Error::io(path))?.len();
        if held >= due {
            self.context.monitor.advance(held);
            return Ok(held);
        }
        let response = self.request(published.url, held)?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            held = 0;
        }
        // A wrong address, or a proxy's page, must not spoil what has arrived.
        if let Some(rest) = response.body().content_length() {
            published.verify_size(held.saturating_add(rest)).map_err(|cause| published.mismatch(cause))?;
        }
        file.set_len(held).and_then(|()| file.seek(SeekFrom::End(0))).map_err(Error::io(path))?;
        self.context.monitor.advance(held);
        // One byte more than is due shows a file that is too long, without fetching it all.
        let mut body = response.into_body().into_reader().take(due + 1 - held);
        let mut buffer = vec![0; 1 << 16];
        loop {
            self.context.check()?;
            let cut = |cause: &dyn Display| self.failed(published.url, format!("{cause} after {held} of {due} bytes"));
            match body.read(&mut buffer).map_err(|cause| cut(&cause))? {
                0 if held < due => return Err(cut(&"it ended")),
                0 => return Ok(held),
                count => {
                    file.write_all(&buffer[..count]).map_err(Error::io(path))?;
                    held += count as u64;
                    self.context.monitor.advance(count as u64);
                }
            }
        }
    }

    /// Makes `path` the published file, and advances the monitor by its bytes. What has arrived stays there, and a later
    /// call resumes it.
    pub fn fetch(&self, published: &Published, path: &Path) -> Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io(path))?;
        let mut file = File::options().write(true).create(true).truncate(false).open(path).map_err(Error::io(path))?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input(path.display(), "is being downloaded by another process"));
        }
        let held = self.complete(published, &mut file, path);
        // Closing alone would leave the lock with any child process that another thread is just starting.
        drop(file.unlock());
        drop(file);
        let held = held?;
        let sha256 = Digest::of_file(path).map_err(Error::io(path))?;
        if let Err(cause) = published.verify_size(held).and_then(|()| published.verify_digest(sha256)) {
            std::fs::remove_file(path).map_err(Error::io(path))?;
            return Err(published.mismatch(format!("{cause}\n  the download was discarded")));
        }
        Ok(())
    }
}

/// The verified bytes of a published network. What has arrived is kept in `partial`, and a later call resumes there.
pub fn download(published: &Published, partial: &Path, context: &Context) -> Result<Vec<u8>> {
    context.monitor.start("downloading", published.bytes as u64);
    Downloader::new("use `unguise systems import`", context).fetch(published, partial)?;
    std::fs::read(partial).map_err(Error::io(partial))
}
