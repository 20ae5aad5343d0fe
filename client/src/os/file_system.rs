//! What may be assumed of the file system that a file lies on.

use std::os::fd::AsFd;

/// File systems, by what they promise. Only those that are known to keep a promise are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileSystem {
    /// Every write passes through this kernel, which gives the file a new change time.
    Local,
    /// squashfs or EROFS. It never changes while mounted, but its times are what its builder chose.
    Packed,
    /// It passes on the times of its layers, which may be of any kind.
    Overlay,
    /// NFS, FUSE and all the rest: files may change or vanish without this kernel's knowledge.
    Other,
}

impl FileSystem {
    #[cfg(target_os = "linux")]
    pub fn of(file: impl AsFd) -> Self {
        // From `linux/magic.h`, but for that of ZFS. The first also stands for ext2 and ext3.
        const EXT4: u32 = 0xef53;
        const XFS: u32 = 0x5846_5342;
        const BTRFS: u32 = 0x9123_683e;
        const F2FS: u32 = 0xf2f5_2010;
        const BCACHEFS: u32 = 0xca45_1a4e;
        const ZFS: u32 = 0x2fc1_2fc1;
        const TMPFS: u32 = 0x0102_1994;
        const SQUASHFS: u32 = 0x7371_7368;
        const EROFS: u32 = 0xe0f5_e1e2;
        const OVERLAY: u32 = 0x794c_7630;

        match rustix::fs::fstatfs(file).map(|found| found.f_type as u32) {
            Ok(EXT4 | XFS | BTRFS | F2FS | BCACHEFS | ZFS | TMPFS) => Self::Local,
            Ok(SQUASHFS | EROFS) => Self::Packed,
            Ok(OVERLAY) => Self::Overlay,
            _ => Self::Other,
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: impl AsFd) -> Self {
        Self::Other
    }

    /// Whether a mapped file keeps its pages after it has been replaced or removed, by anyone.
    pub fn keeps_mapped_files(self) -> bool {
        self != Self::Other
    }
}
