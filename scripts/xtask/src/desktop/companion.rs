//! Takes problems from the Competitive Companion extension, which POSTs each as one JSON object.

use crate::report::printable;
use anyhow::{bail, ensure, Context, Result};
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

const LARGEST_BODY: u64 = 8 << 20;
const LARGEST_HEAD: u64 = 16 << 10;
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sent {
    pub name: String,
    pub url: String,
    /// Its Baekjoon parser never sets this, though other senders may.
    #[serde(default)]
    pub interactive: bool,
    pub time_limit: NonZeroU32,
    pub memory_limit: NonZeroU32,
    pub tests: Vec<Example>,
}

/// The extension has trimmed the spaces at each line's end, and the blank lines at the end.
#[derive(Deserialize)]
pub struct Example {
    pub input: String,
    pub output: String,
}

/// Calls `save` for one problem at a time, until the command is ended.
pub fn serve(listener: &TcpListener, save: impl Fn(&Sent) -> Result<()> + Send) {
    let save = Mutex::new(save);
    std::thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            let save = &save;
            // A thread each, so that a connection which says nothing holds up no other.
            scope.spawn(move || {
                let saved =
                    receive(&stream).and_then(|sent| save.lock().expect("no save panics")(&sent));
                reply(&stream, saved).ok();
            });
        }
    });
}

fn reply(mut stream: &TcpStream, saved: Result<()>) -> io::Result<()> {
    let (status, text) = match saved {
        Ok(()) => ("200 OK", "saved\n".to_owned()),
        Err(error) => {
            let text = format!("refused: {}\n", printable(&format!("{error:#}")));
            eprint!("{text}");
            ("400 Bad Request", text)
        }
    };
    let headers = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
    let length = text.len();
    stream.write_all(
        format!("HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{text}")
            .as_bytes(),
    )?;
    // Closing with a body unread would reset the connection before the client sees the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(16 * LARGEST_BODY), &mut io::sink()).map(drop)
}

fn receive(stream: &TcpStream) -> Result<Sent> {
    stream.set_read_timeout(Some(Duration::from_secs(5)))?;
    let mut reader = BufReader::new(stream).take(LARGEST_HEAD);
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let count = reader
            .read_until(b'\n', &mut head)
            .context("no request came")?;
        ensure!(count > 0, "not a whole HTTP request");
    }
    reader.set_limit(body_length(&head)?);
    let mut body = Vec::new();
    reader
        .read_to_end(&mut body)
        .context("the body is cut short")?;
    serde_json::from_slice(&body).context("bad JSON")
}

/// Fails unless the request is one that the extension could have sent.
fn body_length(head: &[u8]) -> Result<u64> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head).context("not an HTTP request")?;
    // Browsers name the sender of every POST, and a page cannot claim an extension's scheme.
    if let Some(origin) = header(&request, "origin") {
        if !EXTENSION_SCHEMES
            .iter()
            .any(|scheme| origin.starts_with(scheme))
        {
            bail!("this request comes from a web page ({origin}), not from the extension");
        }
    }
    let is_json =
        header(&request, "content-type").is_some_and(|kind| kind.starts_with("application/json"));
    ensure!(
        request.method == Some("POST") && is_json,
        "expected a POST with Content-Type: application/json"
    );
    let length: u64 = header(&request, "content-length")
        .and_then(|length| length.parse().ok())
        .context("no Content-Length")?;
    ensure!(
        length <= LARGEST_BODY,
        "the body is {length} bytes, over the limit of {} MB",
        LARGEST_BODY >> 20
    );
    Ok(length)
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let found = request
        .headers
        .iter()
        .find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).to_ascii_lowercase())
}
