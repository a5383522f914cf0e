//! Takes problems from the Competitive Companion extension, which POSTs each as one JSON object.

use super::{create, number_in_address, say_next_step};
use crate::commands::Status;
use crate::problem::{samples_folder, Problem, Settings};
use crate::report::printable;
use crate::samples;
use anyhow::{bail, ensure, Context, Result};
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::num::NonZeroU32;
use std::sync::Mutex;
use std::time::Duration;

const LARGEST_BODY: u64 = 8 << 20;
const LARGEST_HEAD: u64 = 16 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    name: String,
    url: String,
    #[serde(default)]
    interactive: bool,
    time_limit: NonZeroU32,
    memory_limit: NonZeroU32,
    tests: Vec<Example>,
}

#[derive(Deserialize)]
struct Example {
    input: String,
    output: String,
}

pub fn serve(port: u16) -> Result<Status> {
    let other = if port == 10045 { 10043 } else { 10045 };
    let advice = format!(
        "Try another that the extension sends to: ./scripts/new.sh --listen --port {other}"
    );
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener =
        listener.or_else(|error| bail!("cannot listen on port {port}: {error}\n{advice}"))?;
    println!(
        "listening on {}; click Competitive Companion on a problem's page. Ctrl-C stops",
        listener.local_addr()?
    );
    for stream in listener.incoming().flatten() {
        // A thread each, so that a connection which says nothing holds up no other.
        std::thread::spawn(move || answer(&stream));
    }
    Ok(Status::Passed)
}

fn answer(mut stream: &TcpStream) -> io::Result<()> {
    stream.set_read_timeout(Some(Duration::from_secs(5)))?;
    let (status, text) = match receive(stream).and_then(|sent| save(&sent)) {
        Ok(()) => ("200 OK", "saved\n".to_owned()),
        Err(error) => {
            let text = format!("refused: {}\n", printable(&format!("{error:#}")));
            eprint!("{text}");
            ("400 Bad Request", text)
        }
    };
    let head = "Content-Type: text/plain; charset=utf-8\r\nConnection: close\r\nContent-Length";
    stream.write_all(
        format!("HTTP/1.1 {status}\r\n{head}: {}\r\n\r\n{text}", text.len()).as_bytes(),
    )?;
    // Closing with a body unread would reset the connection before the client sees the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(16 * LARGEST_BODY), &mut io::sink()).map(drop)
}

fn receive(stream: &TcpStream) -> Result<Sent> {
    let (mut reader, mut head) = (BufReader::new(stream).take(LARGEST_HEAD), Vec::new());
    while !head.ends_with(b"\r\n\r\n") {
        ensure!(
            reader
                .read_until(b'\n', &mut head)
                .context("no request came")?
                > 0,
            "not a whole HTTP request"
        );
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).context("not an HTTP request")?;
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };
    // Browsers name the sender of every POST, and a page cannot claim an extension's scheme.
    let extensions = [
        "chrome-extension://",
        "moz-extension://",
        "safari-web-extension://",
    ];
    if let Some(origin) = header("origin")
        .filter(|origin| !extensions.iter().any(|scheme| origin.starts_with(scheme)))
    {
        bail!("this request comes from a web page ({origin}), not from the extension");
    }
    let is_json = header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
    ensure!(
        request.method == Some("POST") && is_json,
        "expected a POST with Content-Type: application/json"
    );
    let length: u64 = header("content-length")
        .and_then(|length| length.parse().ok())
        .context("no Content-Length")?;
    ensure!(
        length <= LARGEST_BODY,
        "the body is {length} bytes, over the limit of {} MB",
        LARGEST_BODY >> 20
    );
    reader.set_limit(length);
    let mut body = Vec::new();
    reader
        .read_to_end(&mut body)
        .context("the body is cut short")?;
    serde_json::from_slice(&body).context("bad JSON")
}

fn save(sent: &Sent) -> Result<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let number = number_in_address(&sent.url).with_context(|| {
        format!(
            "{} is not a Baekjoon problem (https://www.acmicpc.net/problem/NUMBER)",
            sent.url
        )
    })?;
    let (name, limits) = (
        format!("boj{number}"),
        (sent.time_limit.get(), sent.memory_limit.get()),
    );
    let (time_limit_ms, memory_limit_mb) = limits;
    let (title, interactive) = (sent.name.clone(), sent.interactive);
    println!("{name} {}", printable(&title));
    create(
        number,
        &Settings {
            title,
            time_limit_ms,
            memory_limit_mb,
            interactive,
            ..Settings::default()
        },
    )?;
    let differs = |own: Settings| {
        (own.time_limit_ms, own.memory_limit_mb) != limits || interactive && !own.interactive
    };
    if Problem::load(&name).is_ok_and(|own| differs(own.settings)) {
        let given = format!(
            "time-limit-ms = {time_limit_ms}, memory-limit-mb = {memory_limit_mb}, interactive = {interactive}"
        );
        println!("{name}/Cargo.toml differs from the page, which gives: {given}");
    }
    for example in &sent.tests {
        println!(
            "{}",
            samples::add(&samples_folder(&name), "", &example.input, &example.output)?
        );
    }
    match interactive {
        true => {
            println!("it is interactive, so check.sh cannot judge it. To submit: ./scripts/bundle.sh {name} --copy")
        }
        false => say_next_step(&name),
    }
    Ok(())
}
