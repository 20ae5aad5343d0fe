//! The remote caches of Turborepo and Nx.

mod access;
mod limits;
mod protocols;
mod storage;
mod tools;

use std::fs;

use preheat_cache_server::{Grants, create_token};
use preheat_tests::Http;

use crate::harness::TestServer;

pub const READ_THROUGH: &str = "[[read_through]]\nnamespaces = 'pr-*'\nto = 'main'";

pub fn turbo(namespace: &str, key: &str) -> String {
    format!("/v8/artifacts/{key}?slug={namespace}")
}

pub fn nx(namespace: &str, key: &str) -> String {
    format!("/nx/{namespace}/v1/cache/{key}")
}

/// The path of an artifact in each protocol.
pub const PATHS: [fn(&str, &str) -> String; 2] = [turbo, nx];

pub fn content(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// A server as a team would set it up, and its tokens.
struct Team {
    server: TestServer,
    main: String,
    branches: String,
    developers: String,
}

impl Team {
    /// `more` goes on in the table `[auth]`.
    fn start(more: &str) -> Self {
        let toml = format!("[auth]\ntokens = 'tokens.toml'\n{more}\n{READ_THROUGH}");
        let server =
            TestServer::configured(&toml, |data| fs::write(data.join("tokens.toml"), "").unwrap());
        let token = |name, read: &str, write: Option<&str>| {
            let [read, write] =
                [Some(read), write].map(|it| Vec::from_iter(it.map(|it| it.parse().unwrap())));
            let grants = Grants { read, write, admin: Vec::new() };
            create_token(&server.data.path().join("tokens.toml"), name, &grants).unwrap().0
        };
        let main = token("main", "main", Some("main"));
        let (branches, developers) =
            (token("branches", "main", Some("pr-*")), token("developers", "*", None));
        Self { server, main, branches, developers }
    }

    fn http(&self, token: &str) -> Http {
        Http::to(&self.server.url()).with("authorization", format!("Bearer {token}"))
    }
}
