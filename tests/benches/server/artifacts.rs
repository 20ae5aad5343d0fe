//! Turborepo's protocol, beside the npm package `turborepo-remote-cache`.

use std::{
    io::{Read, Write},
    ops::Range,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use bytes::{Buf, Bytes};
use preheat_cache_server::{Grants, create_token};
use preheat_tests::{
    Http, Running, S3_KEY, S3_SECRET, Serving, checkout, eventually, free_address, http_get,
    isolated,
    measure::{cells, median, rounds},
    minio, node_folder,
};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
    runtime::Builder,
    task::JoinSet,
};

use crate::PREHEAT;

const CLIENTS: u64 = 64;
/// A task that leaves only its log, a small package, and an application's bundle. Each has the
/// number of artifacts that a client uploads in a round.
const SIZES: [(&str, usize, u64); 3] =
    [("2 kB", 2_000, 32), ("100 kB", 100_000, 12), ("2 MB", 2_000_000, 2)];
/// How many times each artifact is downloaded.
const READS: u64 = 3;

/// Either server, on a folder of its own and with a token.
struct Contender {
    address: String,
    token: String,
    process: Running,
    folder: TempDir,
}

impl Contender {
    /// `s3` is the address of MinIO, for a replica.
    fn preheat(s3: Option<&str>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let grants = Grants { write: vec!["main".parse()?], ..Grants::default() };
        let token = create_token(&folder.path().join("tokens.toml"), "ci", &grants)?.0;
        let mut command = isolated(PREHEAT);
        command.args(["serve", "--listen=127.0.0.1:0", "--data=data", "--tokens=tokens.toml"]);
        if let Some(s3) = s3 {
            command.args(["--bucket=s3://cache", &format!("--bucket-endpoint=http://{s3}")]);
            command.envs([("AWS_ACCESS_KEY_ID", S3_KEY), ("AWS_SECRET_ACCESS_KEY", S3_SECRET)]);
        }
        let Serving { url, process, .. } = Serving::start(command.current_dir(&folder));
        Ok(Self { address: url.replace("http://", ""), token, process, folder })
    }

    fn peer() -> Result<Self> {
        let script =
            checkout().join("tests/peers/cache/node_modules/turborepo-remote-cache/dist/cli.js");
        ensure!(script.exists(), "run `tests/install peers/cache`");
        let (folder, address, token) = (tempfile::tempdir()?, free_address(), "token".to_owned());
        let (host, port) = address.split_once(':').context("no port")?;
        let mut command = isolated(node_folder(24).join("node"));
        command.arg(script).current_dir(&folder).envs([
            ("NODE_ENV", "production"),
            ("HOST", host),
            ("PORT", port),
            ("TURBO_TOKEN", &token),
            ("STORAGE_PATH", "data"),
            ("STORAGE_PATH_USE_TMP_FOLDER", "false"),
            // Preheat does not log a call that succeeds either.
            ("LOG_LEVEL", "warn"),
        ]);
        let process = Running::quietly(&mut command);
        eventually(|| http_get(&address, "/v8/artifacts/status").is_some());
        Ok(Self { address, token, process, folder })
    }

    fn connect(&self) -> Http {
        Http::to(&self.address).with("authorization", format!("Bearer {}", self.token))
    }

    /// Has each client upload or download its share of `keys`. Gives the requests a second.
    fn rate(&self, is_upload: bool, keys: Range<u64>, content: &Bytes) -> Result<f64> {
        // Otherwise one server would pay for writing out what the other was sent.
        rustix::fs::syncfs(std::fs::File::open(&self.folder)?)?;
        // In a virtual machine, the first use of a page of memory can cost more than the upload.
        // Writing a file and dropping it leaves used pages for the server's files.
        if is_upload {
            let mut file = tempfile::tempfile_in(&self.folder)?;
            (0..2 * (keys.end - keys.start)).try_for_each(|_| file.write_all(content))?;
        }
        let passes = if is_upload { 1 } else { READS };
        Builder::new_current_thread().enable_io().build()?.block_on(async {
            let mut clients = Vec::new();
            for _ in 0..CLIENTS {
                clients.push(Client::connect(self, content.clone()).await?);
            }
            let (began, mut running) = (Instant::now(), JoinSet::new());
            for (first, mut client) in clients.into_iter().enumerate() {
                let share = keys.clone().skip(first).step_by(CLIENTS as usize);
                running.spawn(async move {
                    for key in (0..passes).flat_map(move |_| share.clone()) {
                        client.request(is_upload, key).await?;
                    }
                    Ok(())
                });
            }
            running.join_all().await.into_iter().collect::<Result<()>>()?;
            Ok((passes * (keys.end - keys.start)) as f64 / began.elapsed().as_secs_f64())
        })
    }
}

/// An artifact is its key and then `content`, so that no two are the same.
struct Client {
    socket: BufReader<TcpStream>,
    headers: String,
    content: Bytes,
}

impl Client {
    async fn connect(Contender { address, token, .. }: &Contender, content: Bytes) -> Result<Self> {
        let socket = TcpStream::connect(address).await?;
        socket.set_nodelay(true)?;
        let headers = format!("host: {address}\r\nauthorization: Bearer {token}\r\n");
        Ok(Self { socket: BufReader::with_capacity(256 << 10, socket), headers, content })
    }

    async fn request(&mut self, is_upload: bool, key: u64) -> Result<()> {
        let Self { socket, headers, content } = self;
        let (key, length) = (format!("{key:016x}"), 16 + content.len());
        let head = format!("/v8/artifacts/{key}?slug=main HTTP/1.1\r\n{headers}");
        if is_upload {
            let kind = "content-type: application/octet-stream";
            let head = format!("PUT {head}{kind}\r\ncontent-length: {length}\r\n\r\n{key}");
            socket.get_mut().write_all_buf(&mut Buf::chain(head.as_bytes(), &content[..])).await?;
            return read_answer(socket, |_| Ok(())).await;
        }
        socket.write_all(format!("GET {head}\r\n").as_bytes()).await?;
        let mut expected = [key.as_bytes(), content];
        let compare = |mut bytes: &[u8]| {
            for part in &mut expected {
                let both = ..part.len().min(bytes.len());
                ensure!(part.split_off(both) == bytes.split_off(both), "a client got other bytes");
            }
            ensure!(bytes.is_empty(), "a client got too much");
            Ok(())
        };
        read_answer(socket, compare).await?;
        ensure!(expected.iter().all(|part| part.is_empty()), "a client got too little");
        Ok(())
    }
}

/// Passes on the body of an answer that has the status 200, whether or not it comes in chunks.
async fn read_answer(
    socket: &mut BufReader<TcpStream>,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (status, mut stated) = (line(socket).await?, None);
    ensure!(status.starts_with("http/1.1 200"), "the server answered {status}");
    while let Some((name, value)) = line(socket).await?.split_once(": ") {
        if name == "content-length" {
            stated = Some(value.parse()?);
        }
    }
    loop {
        let length = match stated {
            Some(length) => length,
            None => usize::from_str_radix(&line(socket).await?, 16)?,
        };
        let mut left = length;
        while left > 0 {
            let bytes = socket.fill_buf().await?;
            let taken = bytes.len().min(left);
            ensure!(taken > 0, "the server hung up");
            take(&bytes[..taken])?;
            socket.consume(taken);
            left -= taken;
        }
        if stated.is_some() || (line(socket).await?.is_empty() && length == 0) {
            return Ok(());
        }
    }
}

async fn line(socket: &mut BufReader<TcpStream>) -> Result<String> {
    let mut line = String::new();
    socket.read_line(&mut line).await?;
    Ok(line.trim_end().to_ascii_lowercase())
}

fn random(size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes
}

/// Preheat's peak memory in MiB, after one artifact has gone up and come down. With a bucket, it
/// comes down through another replica, and the higher peak counts.
fn peak_with(mib: u64, s3: Option<&str>) -> Result<f64> {
    let (mut server, piece) = (Contender::preheat(s3)?, random(1 << 20));
    let mut http = server.connect();
    http.begin("PUT /v8/artifacts/1?slug=main", Some(mib << 20));
    (0..mib).try_for_each(|_| http.socket.write_all(&piece))?;
    let (answer, body) = http.answer();
    ensure!(answer.status == 200, "{}", std::io::read_to_string(body)?);
    std::io::read_to_string(body)?;

    let uploading = server.process.peak_memory_mib();
    if s3.is_some() {
        server = Contender::preheat(s3)?;
        http = server.connect();
    }
    http.begin("GET /v8/artifacts/1?slug=main", None);
    let ((_, mut body), mut received) = (http.answer(), vec![0; piece.len()]);
    for _ in 0..mib {
        body.read_exact(&mut received)?;
        ensure!(received == piece, "the client got other bytes");
    }
    Ok(server.process.peak_memory_mib().max(uploading))
}

/// Says whether the targets are met: 3 times the peer's rate for each request, at most half its
/// memory, and hardly more memory for a large artifact than for a small one.
pub fn artifacts() -> Result<bool> {
    let (servers, mut next_key, mut is_met) =
        ([Contender::preheat(None)?, Contender::peer()?], 0, true);
    println!(
        "\n| Artifact | Request | Preheat | `turborepo-remote-cache` | Ratio |\n|--:|---|--:|--:|--:|"
    );
    for (label, size, each) in SIZES {
        let (content, mut rates) = (random(size - 16).into(), <[[Vec<f64>; 2]; 2]>::default());
        // The first round is not counted, as Node is still optimising its code.
        for round in 0..=rounds(7) {
            let keys = next_key..next_key + CLIENTS * each;
            next_key = keys.end;
            for (rates, is_upload) in rates.iter_mut().zip([true, false]) {
                for who in [round % 2, 1 - round % 2] {
                    let rate = servers[who].rate(is_upload, keys.clone(), &content)?;
                    rates[who].extend((round > 0).then_some(rate));
                }
            }
        }
        for (request, rates) in ["PUT", "GET"].into_iter().zip(rates.map(|both| both.map(median))) {
            let ratio = rates[0] / rates[1];
            println!("| {label} | {request} | {} | {ratio:.1}× |", cells(rates, 0, "/s"));
            is_met &= ratio >= 3.0;
        }
    }
    let memory = servers.map(|server| server.process.peak_memory_mib());
    println!("| Peak memory | | {} | {:.2}× |", cells(memory, 0, " MiB"), memory[0] / memory[1]);

    is_met &= memory[0] <= memory[1] / 2.0;

    let (folder, address) = (tempfile::tempdir()?, free_address());
    let _minio = minio(folder.path(), &address);
    println!("\n| Peak memory, with one artifact of | 16 MiB | 1 GiB |\n|---|--:|--:|");
    for (label, s3) in [("On the disk", None), ("In a bucket", Some(&*address))] {
        let [small, large] = [peak_with(16, s3)?, peak_with(1024, s3)?];
        println!("| {label} | {} |", cells([small, large], 0, " MiB"));
        is_met &= large < small + 16.0;
    }
    Ok(is_met)
}
