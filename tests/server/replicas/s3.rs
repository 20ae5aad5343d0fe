//! MinIO on loopback, and a relay in front of it that can hold up requests.

use std::{
    fs,
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    path::PathBuf,
    sync::{Arc, Condvar, Mutex},
    thread,
};

use preheat_proto::Digest;
use preheat_tests::{Running, S3_KEY, S3_SECRET, eventually, free_address, minio};
use tempfile::TempDir;

use crate::{fixtures::PATIENT, harness::Process};

pub struct S3 {
    pub address: String,
    pub process: Running,
    folder: TempDir,
}

impl S3 {
    pub fn start() -> Self {
        let (folder, address) = (tempfile::tempdir().unwrap(), free_address());
        Self { process: minio(folder.path(), &address), address, folder }
    }

    pub fn restart(&mut self) {
        self.process.kill();
        self.process = minio(self.folder.path(), &self.address);
    }

    /// MinIO keeps each object as a folder.
    fn path(&self, key: &str) -> PathBuf {
        self.folder.path().join("data/cache/team/v1").join(key)
    }

    pub fn has_blob(&self, namespace: &str, digest: Digest) -> bool {
        self.path(&format!("blobs/{namespace}/blobs/{digest}/xl.meta")).exists()
    }

    /// How many references to artifacts the namespace has.
    pub fn artifacts(&self, namespace: &str) -> usize {
        let folders = fs::read_dir(self.path(&format!("artifacts/{namespace}/artifacts")));
        folders
            .into_iter()
            .flatten()
            .flatten()
            .filter(|it| it.path().join("xl.meta").exists())
            .count()
    }

    pub fn overwrite(&self, key: &str, content: &'static str) {
        use object_store::{ObjectStoreExt, aws::AmazonS3Builder};

        #[allow(deprecated, reason = "there is no TLS here")]
        let _ = tokio_rustls::rustls::crypto::ring::default_provider().install_default();
        let builder = AmazonS3Builder::new().with_bucket_name("cache").with_allow_http(true);
        let builder = builder.with_access_key_id(S3_KEY).with_secret_access_key(S3_SECRET);
        let s3 = builder.with_endpoint(format!("http://{}", self.address)).build().unwrap();
        let path = format!("team/v1/{key}").into();
        tokio::runtime::Runtime::new().unwrap().block_on(s3.put(&path, content.into())).unwrap();
    }
}

/// A server over the bucket at `address`. `more` goes on in the table `[bucket]`.
pub fn replica(address: &str, more: &str) -> Process {
    let usual = [("patience_ms", 60_000), ("refresh_seconds", 1)].into_iter();
    let usual = usual.filter(|(key, _)| !more.contains(key));
    let usual: String = usual.map(|(key, value)| format!("{key} = {value}\n")).collect();
    let bucket = format!("url = 's3://cache/team'\nendpoint = 'http://{address}'");
    Process::start(&format!("[bucket]\n{bucket}\n{usual}{more}"))
}

#[derive(Default)]
struct Gate {
    /// What the first line of a request has to hold in order to be held up.
    parts: Option<&'static [&'static str]>,
    held: usize,
}

pub struct Relay {
    pub address: String,
    gate: Arc<(Mutex<Gate>, Condvar)>,
}

impl Relay {
    pub fn to(s3: &S3) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay =
            Self { address: listener.local_addr().unwrap().to_string(), gate: Arc::default() };
        let (target, gate) = (s3.address.clone(), Arc::downgrade(&relay.gate));
        thread::spawn(move || {
            while let (Ok((client, _)), Some(gate)) = (listener.accept(), gate.upgrade()) {
                let Ok(server) = TcpStream::connect(&target) else { continue };
                let (mut from, mut to) = (server.try_clone().unwrap(), client.try_clone().unwrap());
                thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
                thread::spawn(move || pass_requests(client, server, &gate));
            }
        });
        relay
    }

    pub fn hold(&self, parts: &'static [&'static str]) {
        *self.gate.0.lock().unwrap() = Gate { parts: Some(parts), held: 0 };
    }

    pub fn wait_until_one_is_held(&self) {
        eventually(|| self.gate.0.lock().unwrap().held > 0);
    }

    pub fn release(&self) {
        self.gate.0.lock().unwrap().parts = None;
        self.gate.1.notify_all();
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.release();
        self.gate = Arc::default();
        let _wakes_the_listener = TcpStream::connect(&self.address);
    }
}

fn pass_requests(mut client: TcpStream, mut server: TcpStream, gate: &(Mutex<Gate>, Condvar)) {
    let mut buffer = vec![0; 1 << 16];
    let _ = (client.set_nodelay(true), server.set_nodelay(true));
    while let Ok(length @ 1..) = client.read(&mut buffer) {
        let line = buffer[..length].split(|&byte| byte == b'\r').next().unwrap();
        let line = String::from_utf8_lossy(line);
        let is_held =
            |gate: &mut Gate| gate.parts.is_some_and(|all| all.iter().all(|p| line.contains(p)));
        let mut state = gate.0.lock().unwrap();
        state.held += usize::from(is_held(&mut state));
        drop(gate.1.wait_timeout_while(state, PATIENT, is_held));
        if server.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    let _ = server.shutdown(Shutdown::Both);
}
