//! Generates the `preheat.v1` code, without a system `protoc`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=preheat");
    #[cfg(feature = "grpc")]
    {
        let files = ["admin", "blobs", "payloads", "programs", "tags"]
            .map(|name| format!("preheat/v1/{name}.proto"));
        let mut compiler = protox::Compiler::new(["."])?;
        compiler.include_imports(true).include_source_info(true).open_files(files)?;

        let out_dir = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
        std::fs::write(out_dir.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
        tonic_prost_build::configure()
            .build_transport(false)
            .compile_fds(compiler.file_descriptor_set())?;
    }
    Ok(())
}
