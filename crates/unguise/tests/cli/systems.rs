//! Installing systems, and the neural engines.
//!
//! The ignored tests need CAM++. `.ci/run` sets the variables that they name, and runs them.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread::JoinHandle;

use unguise_corpus::{Context, Digest};
use unguise_systems::installed::{Published, download};

use crate::lab::Lab;

/// What the loopback server does with one request.
enum Reply {
    /// Sends what was asked for, but hangs up after this many bytes.
    Until(usize),
    IgnoringRange,
    NotFound,
}

/// Serves `content` once for each of `replies`. Gives its address, and in the end where each request began.
fn serve(content: Vec<u8>, replies: Vec<Reply>) -> (String, JoinHandle<Vec<usize>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/model", listener.local_addr().unwrap());
    let answer = move |reply: Reply| {
        let mut stream = listener.accept().unwrap().0;
        let headers: Vec<String> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let range =
            |line: &String| line.to_lowercase().strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok();
        let start = headers.iter().find_map(range).unwrap_or(0);
        let (status, body, sent) = match reply {
            Reply::Until(sent) => (if start > 0 { 206 } else { 200 }, &content[start..], sent),
            Reply::IgnoringRange => (200, &content[..], usize::MAX),
            Reply::NotFound => (404, &content[..0], 0),
        };
        write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
        drop(stream.write_all(&body[..sent.min(body.len())]));
        start
    };
    (url, std::thread::spawn(move || replies.into_iter().map(answer).collect()))
}

#[test]
fn a_download_resumes_and_is_checked() {
    let (lab, content) = (Lab::new(), (0..200_000).map(|i| (i % 251) as u8).collect::<Vec<_>>());
    let (sha256, context) = (Digest::of_bytes(&content).to_string(), Context::under(lab.path("home"), &()));
    let replies = vec![
        Reply::Until(1_000),
        Reply::NotFound,
        Reply::Until(usize::MAX),
        Reply::Until(7),
        Reply::IgnoringRange,
        Reply::IgnoringRange,
    ];
    let (url, server) = serve(content.clone(), replies);
    let fetch = |name: &str, sha256: &str| {
        download(&Published { url: &url, sha256, bytes: 200_000 }, &lab.path(name), &context)
            .map_err(|error| error.to_string())
    };
    assert!(fetch("a", &sha256).unwrap_err().contains("after 1000 of 200000 bytes"));
    assert!(fetch("a", &sha256).unwrap_err().contains("404"));
    assert!(fetch("a", &sha256).unwrap() == content);
    assert!(fetch("b", &sha256).is_err() && fetch("b", &sha256).unwrap() == content);
    assert!(
        fetch("c", "another").unwrap_err().contains(&format!("its SHA-256 is {sha256}")) && !lab.path("c").exists()
    );
    assert_eq!(server.join().unwrap(), [0, 1_000, 1_000, 0, 7, 0]);
}

/// A protocol buffer's field of bytes.
fn field(number: u8, bytes: &[u8]) -> Vec<u8> {
    let length = if bytes.len() < 128 {
        vec![bytes.len() as u8]
    } else {
        vec![bytes.len() as u8 | 128, (bytes.len() >> 7) as u8]
    };
    [&[number << 3 | 2], &length[..], bytes].concat()
}

/// An ONNX model of one node, from a float input `input` of the given sizes (0 is free) to `y`.
pub fn onnx(input: &str, sizes: &[u8], operator: &str, mean_over_time: bool) -> Vec<u8> {
    let dimensions: Vec<u8> =
        sizes.iter().flat_map(|&size| field(1, &if size == 0 { field(2, b"n") } else { vec![8, size] })).collect();
    let typed = field(2, &field(1, &[vec![8, 1], field(2, &dimensions)].concat()));
    let node = |from: &str, to: &str, operator: &str, attributes: &[u8]| {
        field(
            1,
            &[field(1, from.as_bytes()), field(2, to.as_bytes()), field(4, operator.as_bytes()), attributes.into()]
                .concat(),
        )
    };
    let over_time = [
        field(5, &[field(1, b"axes"), vec![64, 1, 160, 1, 7]].concat()),
        field(5, &[field(1, b"keepdims"), vec![24, 0, 160, 1, 2]].concat()),
    ];
    let last = if mean_over_time {
        node("h", "y", "ReduceMean", &over_time.concat())
    } else {
        node("h", "y", "Identity", &[])
    };
    let graph = [
        node(input, "h", operator, &[]),
        last,
        field(11, &[field(1, input.as_bytes()), typed].concat()),
        field(12, &field(1, b"y")),
    ];
    [vec![8, 8], field(7, &graph.concat()), field(8, &[16, 13])].concat()
}

#[test]
fn an_onnx_network_is_imported_and_a_failed_import_changes_nothing() {
    let lab = Lab::new();
    let write = |name: &str, bytes: Vec<u8>| std::fs::write(lab.path(name), bytes).unwrap();
    write("good.onnx", onnx("feats", &[0, 0, 80], "Abs", true));
    assert!(lab.ok("systems import mine good.onnx").err.contains("wespeaker"));
    lab.ok("embed CORPUS/calls --system mine --out calls.npy");
    assert_eq!(lab.read("calls.npy").len(), 128 + 4 * 80 * 4);
    assert_eq!(lab.json("validate CORPUS/population --system mine")["system"]["engines"].as_array().unwrap().len(), 1);
    let before = lab.json("systems list");
    assert!(before[0]["name"] == "builtin" && before[1]["name"] == "mine");
    for (bytes, cause) in [
        (b"not a model".to_vec(), "not a readable ONNX model"),
        (onnx("image", &[1, 3, 32, 32], "Abs", true), "is not a speaker network"),
        (onnx("feats", &[1, 3, 32, 32], "Abs", true), "its input has 4 dimensions"),
        (onnx("feats", &[0, 0, 40], "Abs", true), "it takes 40 bands, not 80"),
        (onnx("feats", &[0, 0, 80], "Abs", false), "is not a speaker network"),
        (onnx("feats", &[0, 0, 80], "Sqrt", true), "not finite"),
    ] {
        write("bad.onnx", bytes);
        lab.fails("systems import mine bad.onnx --force", cause);
    }
    lab.fails("systems import mine good.onnx", "already holds something");
    lab.fails("systems import campplus good.onnx", "is not the published CAM++ checkpoint");
    lab.fails("systems import ../outside good.onnx", "cannot name a system");
    lab.fails("embed CORPUS/calls --system campplus --out x.npy", "unguise systems pull campplus");
    let (url, server) = serve(vec![0; 500], vec![Reply::Until(usize::MAX)]);
    lab.fails(&format!("systems pull campplus --from {url}"), "it has 500 bytes, not 28044640");
    server.join().unwrap();
    assert_eq!(lab.json("systems list"), before);
}

#[test]
fn a_sherpa_onnx_export_runs_at_the_rate_that_it_declares() {
    let lab = Lab::new();
    let write = |metadata: &[(&str, &str)]| {
        let entries = metadata
            .iter()
            .flat_map(|(key, value)| field(14, &[field(1, key.as_bytes()), field(2, value.as_bytes())].concat()));
        std::fs::write(
            lab.path("x.onnx"),
            Vec::from_iter(onnx("x", &[0, 0, 80], "Abs", true).into_iter().chain(entries)),
        )
        .unwrap()
    };
    write(&[]);
    lab.fails("systems import none x.onnx", "give its features with --recipe");
    write(&[("framework", "3d-speaker"), ("sample_rate", "0")]);
    lab.fails("systems import none x.onnx", "declares 0 Hz");
    write(&[("framework", "3d-speaker"), ("sample_rate", "8000"), ("normalize_samples", "1")]);
    let recipe = "network = 'onnx'\n[backend]\nscoring = 'cosine'\n[front_end]\nbands = 80\ncepstra = 0\nunit_scale = true\nmean = 'recording'\n";
    lab.text("wide.toml", recipe);
    lab.fails("systems import none x.onnx --recipe wide.toml", "the network takes 8000 Hz");
    lab.text("narrow.toml", &format!("{recipe}rate_hz = 8000"));
    let [found, stated] = [("found", ""), ("stated", " --recipe narrow.toml")].map(|(name, recipe)| {
        lab.ok(&format!("systems import {name} x.onnx{recipe}"));
        lab.ok(&format!("embed EXAMPLES/synthetic-interview-1.opus --all-frames --system {name} --out {name}.npy"));
        lab.read(&format!("{name}.npy"))
    });
    assert!(found == stated);
}

#[cfg(target_os = "linux")]
#[test]
fn pull_trusts_the_system_s_certificates_and_no_stranger_s() {
    use rustls::pki_types::pem::PemObject;
    use rustls::pki_types::{CertificateDer, PrivateKeyDer};

    let lab = Lab::new();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mirror -keyout key.pem -out own.pem \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made =
        std::process::Command::new("openssl").args(request.split(' ')).current_dir(lab.path("")).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    let chain = vec![CertificateDer::from_pem_file(lab.path("own.pem")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(lab.path("key.pem")).unwrap();
    let builder = rustls::ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = std::sync::Arc::new(builder.with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = format!("systems pull campplus --from https://{}/model", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        for socket in listener.incoming().take(2) {
            let mut stream =
                rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket.unwrap());
            BufReader::new(&mut stream).lines().map_while(Result::ok).find(String::is_empty);
            drop(write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nmodel").and_then(|()| stream.flush()));
        }
    });
    lab.fails(&line, "certificate");
    let trusting = lab.command(&line, "".as_ref()).env("SSL_CERT_FILE", "own.pem").output().unwrap();
    assert!(String::from_utf8_lossy(&trusting.stderr).contains("it has 5 bytes"), "{trusting:?}");
    server.join().unwrap();
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_leaves_the_installed_system_as_it_was() {
    let lab = Lab::new();
    lab.ok("systems import mine CORPUS/small.system");
    let before = lab.read("home/systems/mine.system");
    // A limit on file size fails a write midway, as a full disk does.
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 64; exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_unguise"),
            "systems",
            "import",
            "mine",
            "--force",
        ])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../systems/builtin/builtin.system"))
        .env("UNGUISE_HOME", lab.path("home"))
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("mine.system: File too large")
    );
    assert!(
        lab.read("home/systems/mine.system") == before && lab.path("home/systems").read_dir().unwrap().count() == 1
    );
}

/// A lab with the file that `variable` names as `name`.
fn lab_with(variable: &str, name: &str) -> Lab {
    let lab = Lab::new();
    std::fs::copy(std::env::var(variable).unwrap(), lab.path(name)).unwrap();
    lab
}

fn embeddings(lab: &Lab, line: &str) -> Vec<Vec<f64>> {
    lab.ok(&format!("embed {line} --force --out out.npy"));
    let numbers: Vec<f64> =
        lab.read("out.npy")[128..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
    numbers.chunks(192).map(Vec::from).collect()
}

fn cosine(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

#[test]
#[ignore = "needs the CAM++ checkpoint in UNGUISE_TEST_CAMPPLUS"]
fn campplus_is_pulled_and_becomes_the_default_with_a_population() {
    let lab = lab_with("UNGUISE_TEST_CAMPPLUS", "model.pt");
    let (url, server) = serve(lab.read("model.pt"), vec![Reply::Until(9_000_000), Reply::Until(usize::MAX)]);
    lab.fails(&format!("systems pull campplus --from {url}"), "run the command again to resume");
    lab.ok(&format!("systems pull campplus --from {url}"));
    assert_eq!(server.join().unwrap(), [0, 9_000_000]);
    assert_eq!(lab.path("home/systems").read_dir().unwrap().count(), 1);
    let findings = lab.json(
        "compare CORPUS/calls/100.wav --suspect CORPUS/suspects/100 --population CORPUS/population --disguise none --suspect-disguise none",
    );
    assert!(findings["system"]["name"] == "campplus" && findings["comparisons"][0]["log10_lr"].as_f64() > Some(0.0));
    // This call has just over 6 s of speech, and its second half, measured alone, has too little.
    let halves = &findings["comparisons"][0]["sensitivity"]["speech_halves"];
    assert!(halves[0].is_number() && halves[1].is_null(), "{halves}");
    assert_eq!(lab.json("compare EXAMPLES/case.toml")["system"]["name"], "builtin");
    lab.ok("simulate CORPUS/calls/100.wav low.wav --disguise low --line gsm");
    let disguised =
        lab.json("compare low.wav --suspect CORPUS/suspects/100 --population CORPUS/population --disguise low --suspect-disguise none");
    let known = |findings: &serde_json::Value| findings["calibrations"][0]["known"]["condition"].to_string();
    assert!(
        known(&disguised).contains("and also through a simulated gsm") && !known(&findings).contains("also"),
        "{}",
        known(&disguised)
    );
    assert_eq!(
        embeddings(&lab, "CORPUS/calls --threads 2")[3],
        embeddings(&lab, "CORPUS/calls/103.wav --threads 1")[0]
    );
}

#[test]
fn only_the_published_segmentation_network_is_installed() {
    let lab = Lab::new();
    lab.text("other.onnx", "no network");
    lab.fails("systems import segmentation other.onnx", "is not the published segmentation network: it has 10 bytes");
    assert_eq!(lab.json("systems list").as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs the CAM++ checkpoint in UNGUISE_TEST_CAMPPLUS and the network in UNGUISE_TEST_SEGMENTATION"]
fn with_both_networks_overlap_is_marked() {
    let lab = lab_with("UNGUISE_TEST_CAMPPLUS", "model.pt");
    lab.ok("systems import campplus model.pt");
    let network = std::fs::read(std::env::var("UNGUISE_TEST_SEGMENTATION").unwrap()).unwrap();
    let (url, server) = serve(network, vec![Reply::Until(usize::MAX)]);
    lab.ok(&format!("systems pull segmentation --from {url}"));
    server.join().unwrap();
    lab.ok("convert EXAMPLES/synthetic-interview-1.opus first.wav --rate 16000");
    lab.ok("simulate EXAMPLES/synthetic-interview-2.opus second.wav --disguise changer-up --pitch 6 --rate 16000");
    // The first speaks for 16 s, and the second from 13 s on.
    let mut samples = [vec![0.0; 208_000], lab.samples("second.wav")].concat();
    samples.iter_mut().zip(&lab.samples("first.wav")[..256_000]).for_each(|(sum, first)| *sum += first);
    lab.audio("both.wav", &unguise_audio::Signal { rate_hz: 16_000, samples });
    let turns = lab.json("speakers both.wav --out both.TextGrid");
    let label_at = |time_s: f64| {
        let holds =
            |turn: &&serde_json::Value| turn["start"].as_f64() < Some(time_s) && turn["end"].as_f64() > Some(time_s);
        turns.as_array().unwrap().iter().find(holds).and_then(|turn| turn["label"].as_str())
    };
    let want = ["speaker 1", "speaker 1", "overlap", "speaker 2", "speaker 2"];
    assert_eq!([2.0, 12.0, 15.3, 18.0, 29.0].map(label_at), want.map(Some), "{turns}");
}

#[test]
#[ignore = "needs the CAM++ checkpoint in UNGUISE_TEST_CAMPPLUS and the reference embeddings in UNGUISE_TEST_DATA"]
fn campplus_matches_its_published_network() {
    let (lab, data) = (lab_with("UNGUISE_TEST_CAMPPLUS", "model.pt"), std::env::var("UNGUISE_TEST_DATA").unwrap());
    lab.ok("systems import campplus model.pt");
    let references = std::fs::read(format!("{data}/peers/campplus-embeddings.json")).unwrap();
    let references: std::collections::BTreeMap<String, Vec<f64>> = serde_json::from_slice(&references).unwrap();
    assert_eq!(references.len(), 3);
    for (name, want) in references {
        let ["first", samples, "samples", "of", path] = name.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{name}")
        };
        lab.text("part.csv", &format!("path,end\n{data}/{path},{}", samples.parse::<f64>().unwrap() / 16_000.0));
        assert!(cosine(&embeddings(&lab, "part.csv --all-frames")[0], &want) >= 0.99999, "{name}");
    }
}

#[test]
#[ignore = "needs the CAM++ checkpoint in UNGUISE_TEST_CAMPPLUS and its ONNX export in UNGUISE_TEST_ONNX"]
fn campplus_matches_itself_in_onnx_and_uses_all_of_a_long_recording() {
    let lab = lab_with("UNGUISE_TEST_CAMPPLUS", "model.pt");
    std::fs::copy(std::env::var("UNGUISE_TEST_ONNX").unwrap(), lab.path("model.onnx")).unwrap();
    lab.ok("systems import campplus model.pt");
    lab.ok("systems import exported model.onnx");
    let [own, exported] = ["campplus", "exported"]
        .map(|system| embeddings(&lab, &format!("EXAMPLES/synthetic-call.wav --system {system}")).remove(0));
    assert!(cosine(&own, &exported) >= 0.99999);
    // Two windows, of which only the second differs between the recordings.
    let first = crate::voices::speak(1, 1, 50.0);
    for speaker in [1, 2] {
        let samples = [&first.samples[..], &crate::voices::speak(speaker, 2, 50.0).samples].concat();
        lab.audio(&format!("long/{speaker}.wav"), &unguise_audio::Signal { samples, ..first });
    }
    lab.audio("long/3.wav", &first);
    let long = embeddings(&lab, "long --all-frames");
    assert!(cosine(&long[0], &long[2]) > 0.98 && cosine(&long[1], &long[2]) < cosine(&long[0], &long[2]) - 0.01);
}
