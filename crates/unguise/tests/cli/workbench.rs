//! Whom the workbench answers, and which files it reads. `tests/browser` drives the page itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::lab::Lab;
use crate::voices::speak;

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

impl Server {
    fn start(lab: &Lab) -> Self {
        std::fs::create_dir_all(lab.path("open")).unwrap();
        let mut child = lab.command("serve open --port 0", "".as_ref()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let parts = Vec::from_iter(line.split('/'));
        Server { child, host: parts[2].into(), token: parts[3].into() }
    }

    /// The status and the body.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let head = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        stream
            .write_all(
                format!("{}\r\n\r\n{body}", head.replace("TOKEN", &self.token).replace("HOST", &self.host)).as_bytes(),
            )
            .unwrap();
        stream.read_to_end(&mut reply).unwrap();
        let reply = String::from_utf8_lossy(&reply);
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn ask(&self, name: &str, question: Value) -> (u16, String) {
        self.send(&format!("POST /TOKEN/{name}"), "Host: HOST", &question.to_string())
    }
}

#[test]
fn only_its_own_page_with_the_token_is_answered() {
    let (lab, other) = (Lab::new(), Lab::new());
    let server = Server::start(&lab);
    assert!(
        server.host.starts_with("127.0.0.1:")
            && server.token.len() == 32
            && server.token != Server::start(&other).token
    );
    for (request, headers, status) in [
        ("GET /TOKEN/", "Host: HOST", 200),
        ("POST /TOKEN/start", "Host: HOST\r\nOrigin: http://HOST", 200),
        ("GET /", "Host: HOST", 403),
        ("GET /app.js", "Host: HOST", 403),
        ("POST /00000000000000000000000000000000/start", "Host: HOST", 403),
        ("POST /TOKEN/start", "Host: elsewhere.invalid", 403),
        ("POST /TOKEN/start", "Host: HOST\r\nOrigin: http://elsewhere.invalid", 403),
        ("POST /TOKEN/start", "Host: HOST\r\nOrigin: null", 403),
        ("GET /TOKEN/../Cargo.toml", "Host: HOST", 404),
        ("GET /TOKEN/start", "Host: HOST", 405),
        ("GET /00000000000000000000000000000000/start", "Host: HOST", 403),
        ("GET /00000000000000000000000000000000/nothing", "Host: HOST", 403),
        ("POST /TOKEN/open", "Host: HOST", 422),
    ] {
        assert_eq!(server.send(request, headers, "{}").0, status, "{request} with {headers}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_only() {
    let lab = Lab::new();
    let server = Server::start(&lab);
    let port = format!(":{:04X}", server.host.split_once(':').unwrap().1.parse::<u16>().unwrap());
    let table =
        ["tcp", "tcp6"].map(|name| std::fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default()).concat();
    let listening = table
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()))
        .filter(|row| row[1].ends_with(&port) && row[3] == "0A");
    assert_eq!(Vec::from_iter(listening.map(|row| row[1].to_owned())), [format!("0100007F{port}")]);
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_opened_folders_is_read_or_written() {
    let lab = Lab::new();
    let server = Server::start(&lab);
    lab.audio("private.wav", &speak(1, 1, 4.0));
    lab.text("private.txt", "0\t1\tsecret\n");
    lab.text("private.toml", "");
    let case: String = serde_json::from_str(&server.ask("create", json!({ "example": true })).1).unwrap();
    std::os::unix::fs::symlink(lab.path("private.wav"), lab.path("open/example-1/link.wav")).unwrap();
    lab.text("open/example-1/list.csv", "path\n../../private.wav");
    assert_eq!(server.ask("view", json!({ "case": case, "path": "synthetic-call.wav" })).0, 200);
    let mut asked = vec![
        ("browse", json!({ "path": lab.path("open/..") })),
        ("open", json!({ "case": lab.path("private.toml") })),
        ("save", json!({ "case": lab.path("open/../private.toml"), "revision": "0".repeat(64), "file": {} })),
        ("inspect", json!({ "case": case, "item": { "path": "list.csv" } })),
        (
            "inspect",
            json!({ "case": case, "item": { "path": "synthetic-call.wav", "annotation": "../../private.txt", "label": "x" } }),
        ),
        ("status", json!({ "case": lab.path("private.toml") })),
        ("run", json!({ "case": lab.path("private.toml"), "task": "compare" })),
        ("screening", json!({ "case": case, "item": { "path": "link.wav" }, "file": {} })),
        (
            "linked",
            json!({ "case": case, "item": { "path": "synthetic-call.wav", "annotation": "../../private.txt" } }),
        ),
        ("population", json!({ "case": case, "file": { "population": { "path": "../.." } } })),
    ];
    for path in ["../../private.wav", "link.wav", lab.path("private.wav").to_str().unwrap()] {
        asked.extend(["view", "sound", "tile", "loudness"].map(|name| {
            (name, json!({ "case": case, "path": path, "channel": 1, "start": 0, "end": 1, "step": 0.01, "stretches": [] }))
        }));
    }
    for (name, question) in asked {
        let (status, message) = server.ask(name, question.clone());
        assert!(status == 400 && message.contains("lies outside the folders"), "{name} {question}: {message}");
    }
    assert_eq!(
        server
            .send(
                &format!("GET /TOKEN/result?case={case}&kind=case&number=1&name=../../../../private.wav"),
                "Host: HOST",
                ""
            )
            .0,
        404
    );
    let upload =
        |body| server.send(&format!("PUT /TOKEN/upload?case={case}&name=../../../private.wav"), "Host: HOST", body).1;
    assert_eq!([upload("one"), upload("two")], ["\"exhibits/private.wav\"", "\"exhibits/2-private.wav\""]);
    assert_eq!(lab.page("open/example-1/exhibits/private.wav"), "one");
}
