//! The right that each call needs on its namespace.

use super::Right::{self, Admin, Read, Write};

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
pub(super) fn right_needed(path: &str) -> Option<Right> {
    CALLS.iter().find(|(listed, _)| *listed == path).map_or(Some(Admin), |&(_, right)| right)
}

/// The call's name for metrics and logs. Unknown paths share one, as a client can invent any number.
pub(crate) fn method_name(path: &str) -> &'static str {
    CALLS.iter().find(|(listed, _)| *listed == path).map_or("other", |(listed, _)| &listed[1..])
}
