//! What a client can ask for, and the right that each request needs on its namespace.

mod routes;

use Right::{Admin, Read, Write};
use http::{
    HeaderMap, Request, Version,
    header::{CONTENT_LENGTH, CONTENT_TYPE},
};

pub(crate) use self::routes::{Action, Route, Tool};

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Right {
    Read,
    Write,
    Admin,
}

/// `None` is for calls that reveal nothing of the cache, and so need no token and no namespace.
const CALLS: &[(&str, Option<Right>)] = &[
    ("/grpc.health.v1.Health/Check", None),
    ("/grpc.health.v1.Health/Watch", None),
    ("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", None),
    ("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", None),
    ("/preheat.v1.Admin/Clear", Some(Admin)),
    ("/preheat.v1.Admin/Stats", Some(Read)),
    ("/preheat.v1.Blobs/Download", Some(Read)),
    ("/preheat.v1.Blobs/FindMissing", Some(Read)),
    ("/preheat.v1.Blobs/Upload", Some(Write)),
    ("/preheat.v1.Payloads/Lookup", Some(Read)),
    ("/preheat.v1.Payloads/Publish", Some(Write)),
    ("/preheat.v1.Programs/Fetch", Some(Read)),
    ("/preheat.v1.Programs/Publish", Some(Write)),
    ("/preheat.v1.Tags/Delete", Some(Write)),
    ("/preheat.v1.Tags/Get", Some(Read)),
    ("/preheat.v1.Tags/List", Some(Read)),
    ("/preheat.v1.Tags/Set", Some(Write)),
    ("/preheat.v1.Tags/Watch", Some(Read)),
];

/// What the layers need to know of a request.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    /// For metrics and logs. Unknown paths share one, as a client can invent any number.
    pub name: &'static str,
    pub right: Option<Right>,
    pub is_grpc: bool,
    /// A watch is meant to stay open and silent. It has no deadline, takes no slot, and does not
    /// hold up a server that is stopping.
    pub is_watch: bool,
}

impl Method {
    pub fn of<B>(request: &Request<B>) -> Self {
        let (is_grpc, path) = (is_grpc(request), request.uri().path());
        let (name, right) = if is_grpc {
            // A call that is not listed needs the highest right, so forgetting one opens nothing.
            let listed = CALLS.iter().find(|(listed, _)| *listed == path);
            listed.map_or(("other", Some(Admin)), |&(path, right)| (&path[1..], right))
        } else {
            // A request with no route gets no further than the message that says so.
            request.extensions().get().map_or(("other", None), Route::name_and_right)
        };
        Self { name, right, is_grpc, is_watch: is_grpc && name.ends_with("/Watch") }
    }
}

/// HTTP/1.1 never reaches the gRPC services, as a web page can have it sent to a port on loopback.
fn is_grpc<B>(request: &Request<B>) -> bool {
    let kind = request.headers().get(CONTENT_TYPE);
    request.version() == Version::HTTP_2
        && kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"))
}

/// The `Content-Length` of a request or an answer.
pub(crate) fn stated_length(headers: &HeaderMap) -> Option<u64> {
    headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}
