//! The least that a client can do, for each protocol: connect, ask, and count what comes.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use preheat_proto::{
    ProgramKey,
    grpc::{
        Bitmap, NAMESPACE_HEADER,
        v1::{FetchProgramRequest, ProgramParts, ProgramQuery, fetch_program_request::Step},
    },
};
use preheat_tests::fixtures::AFFINITY;
use prost::Message;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    task::JoinSet,
};

/// The two messages of a fetch into an empty store.
#[derive(Clone)]
pub struct Fetch {
    address: String,
    query: Bytes,
    wanted: Bytes,
}

fn framed(step: Step) -> Bytes {
    let message = FetchProgramRequest { step: Some(step) }.encode_to_vec();
    [&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat().into()
}

async fn connect(address: &str) -> Result<TcpStream> {
    let socket = TcpStream::connect(address).await?;
    socket.set_nodelay(true)?;
    Ok(socket)
}

impl Fetch {
    pub fn new(url: &str, key: &ProgramKey, payloads: usize) -> Self {
        let (key, affinity) = (Some(key.into()), Some((&AFFINITY).into()));
        let query = framed(Step::Query(ProgramQuery { key, affinity, ..Default::default() }));
        let mut all = Bitmap::default();
        all.extend(0..payloads);
        let wanted =
            framed(Step::Wanted(ProgramParts { graph: true, strings: true, payloads: all.0 }));
        Self { address: url.replace("http://", ""), query, wanted }
    }

    /// With the real client's windows. Like it, this says what it wants only once it has an answer.
    pub async fn run(self, mut take: impl FnMut(&[u8])) -> Result<()> {
        let mut settings = h2::client::Builder::new();
        settings.initial_window_size(32 << 20).initial_connection_window_size(32 << 20);
        let socket = connect(&self.address).await?;
        let (mut client, connection) = settings.max_frame_size(1 << 20).handshake(socket).await?;
        let call = async {
            let request =
                http::Request::post(format!("http://{}/preheat.v1.Programs/Fetch", self.address));
            let request = request
                .header("content-type", "application/grpc")
                .header(NAMESPACE_HEADER, "default");
            let (response, mut requests) = client.send_request(request.body(())?, false)?;
            requests.send_data(self.query, false)?;
            let (mut body, mut wanted) = (response.await?.into_body(), Some(self.wanted));
            while let Some(data) = body.data().await {
                take(&data?);
                wanted.take().map(|wanted| requests.send_data(wanted, true)).transpose()?;
            }
            let trailers = body.trailers().await?.context("no status")?;
            ensure!(trailers["grpc-status"] == "0", "{trailers:?}");
            Ok(())
        };
        tokio::pin!(call);
        tokio::select! { biased; done = &mut call => done, _ = connection => call.await }
    }
}

/// Gives the length of the body.
pub async fn get_file(address: String) -> Result<usize> {
    let mut socket = connect(&address).await?;
    socket.write_all(b"GET /program HTTP/1.1\r\nHost: cache\r\nConnection: close\r\n\r\n").await?;
    let mut buffer = Vec::with_capacity(256 << 10);
    let mut length = socket.read_buf(&mut buffer).await?;
    ensure!(buffer.starts_with(b"HTTP/1.1 200"), "nginx refused");
    length -= buffer.windows(4).position(|end| end == b"\r\n\r\n").context("no header")? + 4;
    loop {
        buffer.clear();
        match socket.read_buf(&mut buffer).await? {
            0 => return Ok(length),
            more => length += more,
        }
    }
}

/// Starts `count` clients at once, each of which has to get `bytes`. Gives the MB a second, and the
/// 99th percentile in ms of the time from that start to a client's end.
pub async fn burst<F>(count: usize, bytes: usize, client: impl Fn() -> F) -> Result<[f64; 2]>
where
    F: Future<Output = Result<usize>> + Send + 'static,
{
    let began = Instant::now();
    let timed = |client: F| async move {
        ensure!(client.await? == bytes, "a client got other bytes");
        Ok(began.elapsed().as_secs_f64())
    };
    let clients: JoinSet<_> = (0..count).map(|_| timed(client())).collect();
    let mut times = clients.join_all().await.into_iter().collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok([(count * bytes) as f64 / times[count - 1] / 1e6, times[count * 99 / 100 - 1] * 1e3])
}
