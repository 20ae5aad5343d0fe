//! The server and its client, over real sockets on loopback.

mod access;
mod blobs;
mod faulty_servers;
mod fixtures;
mod harness;
mod lifecycle;
mod payloads;
mod programs;
mod publishing;
mod ranking;
mod remote;
mod signatures;
mod tls;
