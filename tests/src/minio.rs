//! A real S3 server on loopback.

use std::path::Path;

use crate::{Running, eventually, http_get, server_program};

/// For `AWS_ACCESS_KEY_ID`.
pub const S3_KEY: &str = "test-key";
/// For `AWS_SECRET_ACCESS_KEY`.
pub const S3_SECRET: &str = "test-secret";

/// Starts MinIO with the bucket `cache`, which it keeps in `data/cache` below `folder`.
pub fn minio(folder: &Path, address: &str) -> Running {
    fs_err::create_dir_all(folder.join("data/cache")).unwrap();
    let mut command = server_program("minio");
    command.args(["server", "data", "--address", address, "--console-address", "127.0.0.1:0"]);
    command.envs([("MINIO_ROOT_USER", S3_KEY), ("MINIO_ROOT_PASSWORD", S3_SECRET)]);
    command.envs([("MINIO_UPDATE", "off"), ("MINIO_BROWSER", "off"), ("MINIO_CI_CD", "1")]);
    let process = Running::quietly(command.current_dir(folder).env("HOME", folder));
    eventually(|| {
        http_get(address, "/minio/health/cluster").is_some_and(|(status, _)| status == 200)
    });
    process
}
