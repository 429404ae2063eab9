//! Pulling corpora from a loopback mirror, which holds small made-up files in the publishers' layouts.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use unguise_corpus::output::Lock;
use unguise_corpus::{Context, Digest, Monitor};
use unguise_systems::corpora;
use unguise_systems::installed::Published;

use crate::lab::Lab;

const HEADER: &str = "path,speaker,sex,age,session,condition,phrase\n";
const INDEX: &str = "1658cd342dff90010aa843eaeebd53610a08b1dc.zip";

/// What goes wrong with one request.
enum Fault {
    HangsUpAfter(usize),
    Busy,
    Gives(&'static [u8]),
}

#[derive(Default)]
struct Served {
    files: HashMap<String, Vec<u8>>,
    /// Each happens once, at the next request for its file.
    faults: Vec<(&'static str, Fault)>,
    /// The file and the first byte of each request.
    requests: Vec<(String, usize)>,
}

impl Served {
    fn answer(&mut self, mut stream: TcpStream) {
        let head = Vec::from_iter(BufReader::new(&stream).lines().map(Result::unwrap).take_while(|l| !l.is_empty()));
        let name = head[0].split(' ').nth(1).unwrap().strip_prefix("/mirror/").unwrap();
        let range = |line: &String| line.to_lowercase().strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok();
        let start = head.iter().find_map(range).unwrap_or(0);
        self.requests.push((name.into(), start));
        let fault = self.faults.iter().position(|fault| fault.0 == name).map(|index| self.faults.remove(index).1);
        let (status, body): (u16, &[u8]) = match (&fault, self.files.get(name)) {
            (Some(Fault::Busy), _) => (429, b""),
            (Some(Fault::Gives(other)), _) => (200, other),
            (_, None) => (404, b""),
            (_, Some(file)) => (if start > 0 { 206 } else { 200 }, &file[start..]),
        };
        let sent = if let Some(Fault::HangsUpAfter(sent)) = fault { sent } else { body.len() };
        let head = format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\nRetry-After: 0\r\n", body.len());
        drop(stream.write_all(&[head.as_bytes(), b"Connection: close\r\n\r\n", &body[..sent]].concat()));
    }
}

struct Mirror {
    url: String,
    served: Arc<Mutex<Served>>,
}

impl Mirror {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/mirror", listener.local_addr().unwrap());
        let served = Arc::<Mutex<Served>>::default();
        let shared = served.clone();
        std::thread::spawn(move || listener.incoming().for_each(|s| shared.lock().unwrap().answer(s.unwrap())));
        Mirror { url, served }
    }

    fn put(&self, name: &str, content: &[u8]) {
        self.served.lock().unwrap().files.insert(name.into(), content.into());
    }

    fn fail(&self, name: &'static str, fault: Fault) {
        self.served.lock().unwrap().faults.push((name, fault));
    }

    /// The requests since the last call.
    fn requests(&self) -> Vec<(String, usize)> {
        std::mem::take(&mut self.served.lock().unwrap().requests)
    }

    /// Pulls a corpus as if the made-up `archives` were the published ones, and gives its manifest.
    fn pull(&self, name: &str, archives: &[Vec<u8>], context: &Context) -> Result<String, String> {
        let mut corpus = corpora::find(name).unwrap();
        assert_eq!(corpus.archives.len(), archives.len());
        let hashes = Vec::from_iter(archives.iter().map(|archive| Digest::of_bytes(archive).to_string()));
        let mut made_up = Vec::new();
        for ((published, archive), sha256) in corpus.archives.iter().zip(archives).zip(&hashes) {
            self.put(published.url.rsplit('/').next().unwrap(), archive);
            made_up.push(Published { url: published.url, sha256, bytes: archive.len() });
        }
        corpus.archives = &made_up;
        corpus.pull(Some(&self.url), context).map_err(|error| error.to_string())?;
        Ok(std::fs::read_to_string(corpus.listed(context).manifest.unwrap()).unwrap())
    }

    /// Serves CREMA-D's index and its `clips`.
    fn crema(&self, clips: &[(&str, &str)]) {
        let actors = "\"ActorID\",\"Age\",\"Sex\",\"Race\"\n1001,40,\"Male\",\"x\"\n1076,30,\"Female\",\"x\"\n";
        let mut files = vec![("CREMA-D-1658/VideoDemographics.csv".to_owned(), actors.to_owned())];
        for (name, content) in clips {
            let sha256 = Digest::of_bytes(content.as_bytes());
            let pointer =
                format!("version https://git-lfs.github.com/spec/v1\noid sha256:{sha256}\nsize {}\n", content.len());
            files.push((format!("CREMA-D-1658/AudioMP3/{name}.mp3"), pointer.clone()));
            files.push((format!("CREMA-D-1658/AudioWAV/{name}.wav"), pointer));
            self.put(&format!("AudioWAV/{name}.wav"), content.as_bytes());
        }
        self.put(INDEX, &zip(&files));
    }
}

fn zip(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref().as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A content of `-> TARGET` makes a link.
fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        if let Some(target) = content.strip_prefix("-> ") {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name(target).unwrap();
        }
        let content = if content.starts_with("-> ") { "" } else { content };
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn emodb() -> [Vec<u8>; 1] {
    [zip(&[("emodb/db.yaml", ""), ("emodb/wav/08b10Nc.wav", "calm"), ("emodb/wav/03a01Wa.wav", "angry")])]
}

fn speechocean() -> [Vec<u8>; 1] {
    [tar(&[
        ("speechocean762/WAVE/SPEAKER0001/000010011.WAV", "child"),
        ("speechocean762/WAVE/SPEAKER9601/096010001.WAV", "adult"),
        ("speechocean762/WAVE/SPEAKER9601/096010002.WAV", "in no list"),
        ("speechocean762/train/wav.scp", "000010011\tWAVE/SPEAKER0001/000010011.WAV\n"),
        ("speechocean762/train/utt2spk", "000010011 0001\n"),
        ("speechocean762/train/spk2gender", "0001\tm\n"),
        ("speechocean762/train/spk2age", "0001\t7\n"),
        ("speechocean762/test/wav.scp", "096010001\tWAVE/SPEAKER9601/096010001.WAV\n"),
        ("speechocean762/test/utt2spk", "096010001 9601\n"),
        ("speechocean762/test/spk2gender", "9601\tf\n"),
        ("speechocean762/test/spk2age", "9601\t25\n"),
    ])]
}

fn librispeech() -> [Vec<u8>; 3] {
    let readers = "; A comment\n;ID  |SEX| SUBSET |MINUTES| NAME\n1    | F | dev-clean | 8.02 | A\n\
        2    | M | dev-other | 10.00 | |B|C\n3    | M | test-other | 10.00 | D\n";
    ["dev-clean/1/10/1-10", "dev-other/2/20/2-20", "test-other/3/30/3-30"].map(|chapter| {
        tar(&[
            (&format!("LibriSpeech/{chapter}-0000.flac"), chapter),
            (&format!("LibriSpeech/{chapter}.trans.txt"), "WORDS"),
            ("LibriSpeech/SPEAKERS.TXT", readers),
        ])
    })
}

#[derive(Default)]
struct Notes(Mutex<String>);

impl Monitor for Notes {
    fn note(&self, text: &str) {
        self.0.lock().unwrap().push_str(text);
    }
}

#[test]
fn each_layout_gives_its_manifest_and_together_they_are_the_default() {
    let lab = Lab::new();
    let mirror = Mirror::new();
    let notes = Notes::default();
    let context = Context::under(lab.path("home"), &notes);
    mirror.crema(&[("1001_IEO_HAP_HI", "glad")]);
    let expected: [(&str, &[Vec<u8>], &str); 4] = [
        ("crema", &[], "AudioWAV/1001_IEO_HAP_HI.wav,crema1001,m,40,1,happiness,IEO\n"),
        (
            "emodb",
            &emodb(),
            "emodb/wav/03a01Wa.wav,emo03,m,31,,anger,a01\nemodb/wav/08b10Nc.wav,emo08,f,34,,neutral,b10\n",
        ),
        (
            "speechocean",
            &speechocean(),
            "speechocean762/WAVE/SPEAKER0001/000010011.WAV,so0001,m,7,1,,\n\
             speechocean762/WAVE/SPEAKER9601/096010001.WAV,so9601,f,25,1,,\n",
        ),
        (
            "librispeech",
            &librispeech(),
            "LibriSpeech/dev-clean/1/10/1-10-0000.flac,ls1,f,,10,,\n\
             LibriSpeech/dev-other/2/20/2-20-0000.flac,ls2,m,,20,,\n\
             LibriSpeech/test-other/3/30/3-30-0000.flac,ls3,m,,30,,\n",
        ),
    ];
    for (name, archives, rows) in expected {
        assert_eq!(mirror.pull(name, archives, &context).unwrap(), format!("{HEADER}{rows}"));
        let about = corpora::find(name).unwrap().about;
        for told in [notes.0.lock().unwrap().clone(), lab.page(&format!("home/corpora/{name}/terms.txt"))] {
            assert!([about.licence, about.credit, about.asks].iter().all(|term| told.contains(term)), "{told}");
        }
    }
    assert!(!lab.path("home/corpora/emodb/emodb.zip").exists());
    assert!(mirror.requests().iter().all(|request| !request.0.contains("test-clean")));

    // With all four here, nothing is fetched.
    assert!(corpora::list(&context).iter().all(|listed| listed.manifest.is_some()));
    let recordings = corpora::default_recordings(&context).unwrap();
    let speakers = Vec::from_iter(recordings.iter().map(|recording| recording.label("speaker").unwrap()));
    assert_eq!(speakers, ["crema1001", "emo03", "emo08", "so0001", "so9601", "ls1", "ls2", "ls3"]);
    assert_eq!(std::fs::read(&recordings[1].path).unwrap(), b"angry");
    assert_eq!(std::fs::read(&recordings[3].path).unwrap(), b"child");
}

#[test]
fn a_pull_resumes_and_a_wrong_answer_does_not_spoil_it() {
    let lab = Lab::new();
    let mirror = Mirror::new();
    let context = Context::under(lab.path("home"), &());
    let pull = || mirror.pull("librispeech", &librispeech(), &context);
    mirror.fail("dev-other.tar.gz", Fault::HangsUpAfter(100));
    let cut = pull().unwrap_err();
    assert!(cut.contains("after 100 of") && cut.contains("corpora pull librispeech --from URL"), "{cut}");
    assert!(corpora::list(&context).iter().all(|listed| listed.manifest.is_none()));
    mirror.fail("dev-other.tar.gz", Fault::Gives(b"<html>Sign in</html>"));
    assert!(pull().unwrap_err().contains("it has 20 bytes"));
    mirror.requests();
    mirror.fail("test-other.tar.gz", Fault::Busy);
    assert_eq!(pull().unwrap().lines().count(), 4);
    let asked = [("dev-other.tar.gz", 100), ("test-other.tar.gz", 0), ("test-other.tar.gz", 0)];
    assert_eq!(mirror.requests(), asked.map(|(name, start)| (name.to_owned(), start)));
}

#[test]
fn nothing_is_unpacked_outside_the_corpus() {
    let lab = Lab::new();
    let mirror = Mirror::new();
    let outside = lab.path("outside").display().to_string();
    let pull = |home: &str, name: &str, archive: Vec<u8>| {
        mirror.pull(name, &[archive], &Context::under(lab.path(home), &())).unwrap_err()
    };
    assert!(pull("a", "emodb", zip(&[("../../../outside", "x")])).contains("outside its folder"));
    assert!(pull("b", "speechocean", tar(&[("x/../../../../outside", "x")])).contains("outside its folder"));
    assert!(pull("c", "speechocean", tar(&[(&outside, "x")])).contains("outside its folder"));
    assert!(pull("d", "speechocean", tar(&[("link", "-> ../../.."), ("link/outside", "x")])).contains("utt2spk"));
    assert_eq!(lab.page("d/corpora/speechocean/link/outside"), "x");
    mirror.crema(&[("1001_IEO_NEU_/../../../../../outside", "x")]);
    lab.fails(&format!("corpora pull crema --from {}", mirror.url), "is not named for a listed actor");
    assert!(!lab.path("outside").exists());
}

#[test]
fn crema_is_pulled_clip_by_clip_and_each_is_verified() {
    let lab = Lab::new();
    let mirror = Mirror::new();
    mirror.crema(&[
        ("1076_DFA_NEU_XX", "calm"),
        ("1001_DFA_ANG_XX", "angry"),
        ("1076_MTI_SAD_XX", "silent"),
        ("1001_TIE_FEA_XX", "twice"),
        ("1001_TIE_DIS_XX", "twice"),
    ]);
    let line = format!("corpora pull crema --from {}/", mirror.url);
    mirror.put("AudioWAV/1001_DFA_ANG_XX.wav", b"other");
    lab.fails(&line, "1001_DFA_ANG_XX.wav: did not give the published file: its SHA-256");
    assert!(lab.json("corpora list")[0]["manifest"].is_null());

    mirror.put("AudioWAV/1001_DFA_ANG_XX.wav", b"angry");
    mirror.fail("AudioWAV/1001_DFA_ANG_XX.wav", Fault::HangsUpAfter(2));
    let run = lab.ok(&line);
    assert!(run.out.contains("manifest.csv lists 2 recordings of 2 speakers"), "{}", run.out);
    for told in ["ODbL 1.0", "fill in the form", "1076_MTI_SAD_XX", "1001_TIE_FEA_XX", "1001_TIE_DIS_XX", "going on"] {
        assert!(run.err.contains(told), "{}", run.err);
    }
    let rows = "AudioWAV/1001_DFA_ANG_XX.wav,crema1001,m,40,1,anger,DFA\n\
        AudioWAV/1076_DFA_NEU_XX.wav,crema1076,f,30,1,neutral,DFA\n";
    assert_eq!(lab.page("home/corpora/crema/manifest.csv"), format!("{HEADER}{rows}"));
    assert_eq!(lab.page("home/corpora/crema/AudioWAV/1001_DFA_ANG_XX.wav"), "angry");
    let listed = lab.ok("corpora list").out;
    assert!(listed.contains("manifest.csv") && listed.contains("unguise corpora pull emodb"), "{listed}");

    mirror.requests();
    assert_eq!(lab.json(&line)["name"], "crema");
    assert_eq!(mirror.requests(), []);
    std::fs::remove_file(lab.path("home/corpora/crema/AudioWAV/1076_DFA_NEU_XX.wav")).unwrap();
    lab.fails(&line, "to restore the corpus, remove");
    std::fs::remove_file(lab.path("home/corpora/crema/manifest.csv")).unwrap();
    lab.ok(&line);
    assert_eq!(mirror.requests(), [(INDEX.into(), 0), ("AudioWAV/1076_DFA_NEU_XX.wav".into(), 0)]);
}

#[test]
fn what_cannot_be_pulled_is_refused_with_its_cause() {
    let lab = Lab::new();
    let mirror = Mirror::new();
    let line = |name: &str| format!("corpora pull {name} --from {}", mirror.url);
    lab.fails(&line("timit"), "crema, emodb, speechocean, librispeech");
    lab.fails(&line("speechocean"), "speechocean762.tar.gz: the download failed: the server answered 404");
    mirror.put("emodb.zip", &emodb()[0]);
    lab.fails(&format!("{}/emodb.zip", line("emodb")), "bytes, not 39981818");
    mirror.put(INDEX, b"<html>Sign in</html>");
    lab.fails(&line("crema"), "is not a readable archive");
    mirror.put(INDEX, &zip(&[("CREMA-D/AudioWAV/1001_DFA_ANG_XX.wav", "RIFF")]));
    lab.fails(&line("crema"), "is no Git LFS pointer");
    mirror.crema(&[]);
    lab.fails(&line("crema"), "held no recordings");
    (0..4).for_each(|_| mirror.fail(INDEX, Fault::Busy));
    lab.fails(&line("crema"), "the server answered 429");
    let _held = Lock::exclusive(&lab.path("home/corpora/crema/.lock")).unwrap().unwrap();
    lab.fails(&line("crema"), "is being pulled by another process");
}
