//! A real server in this process, and the two ways to talk to it.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    time::Duration,
};

use preheat_cache_server::{Config, Server};
use preheat_client::remote::Remote;
use preheat_proto::{Digest, grpc::NAMESPACE_HEADER};
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tonic::{
    Request,
    transport::{Channel, Endpoint},
};

/// A deadline that no working call meets.
pub const PATIENT: Duration = Duration::from_secs(120);

/// Stops abruptly when dropped.
pub struct TestServer {
    runtime: Runtime,
    pub address: SocketAddr,
    pub data: TempDir,
}

impl TestServer {
    pub fn start() -> Self {
        Self::start_in(TempDir::new().unwrap(), "127.0.0.1:0")
    }

    /// With a configuration file in the data folder, where `prepare` can put what that names.
    pub fn configured(toml: &str, prepare: impl FnOnce(&Path)) -> Self {
        let data = TempDir::new().unwrap();
        let file = data.path().join("preheat.toml");
        fs::write(&file, format!("listen = '127.0.0.1:0'\ndata = '.'\n{toml}")).unwrap();
        prepare(data.path());
        Self::serve(&Config::read(&file).unwrap(), data)
    }

    fn start_in(data: TempDir, listen: &str) -> Self {
        Self::serve(&config(listen, data.path()), data)
    }

    fn serve(config: &Config, data: TempDir) -> Self {
        let server = Server::bind(config).unwrap();
        let address = server.address();
        let runtime = Runtime::new().unwrap();
        runtime.spawn(server.serve(std::future::pending()));
        Self { runtime, address, data }
    }

    /// Stops, lets `meanwhile` at the data folder, and starts again on the same port.
    pub fn restart(self, meanwhile: impl FnOnce(&Path)) -> Self {
        let Self { runtime, address, data } = self;
        drop(runtime);
        meanwhile(data.path());
        Self::start_in(data, &address.to_string())
    }

    pub fn remote(&self) -> Remote {
        remote_at(self.address)
    }

    pub fn remote_in(&self, namespace: &str) -> Remote {
        Remote::new(&self.address.to_string(), namespace.parse().unwrap(), None).unwrap()
    }

    /// Makes calls through the generated clients.
    pub fn raw<T>(&self, calls: impl AsyncFnOnce(Channel) -> T) -> T {
        let endpoint = Endpoint::from_shared(format!("http://{}", self.address)).unwrap();
        self.runtime.block_on(async { calls(endpoint.connect().await.unwrap()).await })
    }

    pub fn files_under(&self, folder: &str) -> Vec<PathBuf> {
        let mut files = files_in(self.data.path());
        files.retain(|file| file.iter().any(|part| part == folder));
        files
    }

    pub fn blob_file(&self, digest: Digest) -> PathBuf {
        let mut files = self.files_under("blobs").into_iter();
        files.find(|file| file.ends_with(digest.to_string())).expect("the blob is stored")
    }

    /// Flips the last bit of a stored blob.
    pub fn damage(&self, digest: Digest) {
        let file = self.blob_file(digest);
        let mut content = fs::read(&file).unwrap();
        *content.last_mut().unwrap() ^= 1;
        fs::write(file, content).unwrap();
    }
}

pub fn config(listen: &str, data: &Path) -> Config {
    Config { listen: listen.into(), data: data.into(), ..Config::default() }
}

pub fn remote_at(address: SocketAddr) -> Remote {
    Remote::new(&format!("http://{address}"), Default::default(), None).unwrap()
}

pub fn in_namespace<T>(namespace: &str, message: T) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert(NAMESPACE_HEADER, namespace.parse().unwrap());
    request
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}
