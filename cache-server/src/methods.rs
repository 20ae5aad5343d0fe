//! The gRPC methods, and the right that each needs on its namespace.

use Right::{Admin, Read, Write};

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

/// A call that is not listed needs the highest right, so that forgetting one opens nothing.
pub(crate) fn right_needed(path: &str) -> Option<Right> {
    CALLS.iter().find(|(listed, _)| *listed == path).map_or(Some(Admin), |&(_, right)| right)
}

/// The name for metrics and logs. Unknown paths share one, as a client can invent any number.
pub(crate) fn method_name(path: &str) -> &'static str {
    CALLS.iter().find(|(listed, _)| *listed == path).map_or("other", |(listed, _)| &listed[1..])
}

/// A watch is meant to stay open and silent. It has no deadline, takes no slot, and does not hold
/// up a server that is stopping.
pub(crate) fn is_watch(path: &str) -> bool {
    path.ends_with("/Watch")
}
