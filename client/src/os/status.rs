//! Asks the kernel about a file, and decides whether the answer can serve as a stamp.

use std::{io, os::fd::AsFd};

use rustix::fs::FileType;

use super::stamp::Stamp;

/// What one system call says of an open file.
pub(crate) struct Status {
    pub is_file: bool,
    pub size: u64,
    /// `None` unless the file system vouches for it. It may be too recent to be reliable.
    pub stamp: Option<Stamp>,
}

impl Status {
    pub fn of(file: impl AsFd) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Some(status) = linux::status_of(file.as_fd()) {
            return Ok(status);
        }
        let stat = rustix::fs::fstat(file)?;
        let is_file = FileType::from_raw_mode(stat.st_mode).is_file();
        Ok(Self { is_file, size: stat.st_size as u64, stamp: None })
    }
}

#[cfg(target_os = "linux")]
pub(crate) use self::linux::stamp_at;

#[cfg(not(target_os = "linux"))]
pub(crate) fn stamp_at(_: &str) -> Option<Stamp> {
    None
}

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        os::fd::{AsFd, BorrowedFd},
        sync::RwLock,
    };

    use rustix::fs::{
        AtFlags, FileType, Mode, OFlags, Statx, StatxFlags, StatxTimestamp, openat, statx,
    };

    use super::{Stamp, Status};
    use crate::os::file_system::FileSystem;

    /// From Linux 6.8, no later mount has the same id. Older kernels give the one that is reused.
    const MNT_ID_UNIQUE: StatxFlags = StatxFlags::from_bits_retain(0x4000);
    const NEEDED: StatxFlags = (StatxFlags::TYPE.union(StatxFlags::INO).union(StatxFlags::SIZE))
        .union(StatxFlags::MTIME.union(StatxFlags::CTIME));
    const ASKED: StatxFlags = NEEDED.union(StatxFlags::BTIME).union(MNT_ID_UNIQUE);
    const LOOP_DEVICE: u32 = 7;

    /// A mount's id, and the device's numbers.
    type Mount = (u64, u32, u32);

    /// The mounts that this process has met, so that a file costs no second system call.
    static MOUNTS: RwLock<Vec<(Mount, FileSystem)>> = RwLock::new(Vec::new());

    fn mount_of(found: &Statx) -> Mount {
        (found.stx_mnt_id, found.stx_dev_major, found.stx_dev_minor)
    }

    fn known_file_system(found: &Statx) -> Option<FileSystem> {
        let mounts = MOUNTS.read().ok()?;
        mounts.iter().find(|(mount, _)| *mount == mount_of(found)).map(|&(_, kind)| kind)
    }

    /// `None` if `statx` fails, as it does in old sandboxes.
    pub fn status_of(file: BorrowedFd) -> Option<Status> {
        let found = statx(file, c"", AtFlags::EMPTY_PATH, ASKED).ok()?;
        let file_system = known_file_system(&found).unwrap_or_else(|| {
            let file_system = FileSystem::of(file);
            if let Ok(mut mounts) = MOUNTS.write() {
                mounts.push((mount_of(&found), file_system));
            }
            file_system
        });
        let stamp = stamp_of(&found, file_system);
        Some(Status { is_file: is_file(&found), size: found.stx_size, stamp })
    }

    /// The stamp of the regular file at `path`, if its file system vouches for one.
    pub fn stamp_at(path: &str) -> Option<Stamp> {
        // Local disks ignore FORCE_SYNC. It reaches a network file system below an overlay.
        let flags = AtFlags::SYMLINK_NOFOLLOW | AtFlags::NO_AUTOMOUNT | AtFlags::STATX_FORCE_SYNC;
        let found = statx(rustix::fs::CWD, path, flags, ASKED).ok()?;
        if let Some(file_system) = known_file_system(&found) {
            return stamp_of(&found, file_system);
        }
        // Through a descriptor, both answers are about the same mount.
        let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        status_of(openat(rustix::fs::CWD, path, flags, Mode::empty()).ok()?.as_fd())?.stamp
    }

    fn is_file(found: &Statx) -> bool {
        FileType::from_raw_mode(found.stx_mode.into()).is_file()
    }

    /// A stamp rests on the change time, so that must be a kernel's note of the latest write.
    fn stamp_of(found: &Statx, file_system: FileSystem) -> Option<Stamp> {
        let has = |fields| StatxFlags::from_bits_retain(found.stx_mask).contains(fields);
        let is_on_a_disk = match file_system {
            // A loop device is a file, which may be built anew with the same times.
            FileSystem::Local => found.stx_dev_major != LOOP_DEVICE,
            // The file's own layer answers. Disks give a birth time; squashfs and EROFS have none.
            FileSystem::Overlay => has(StatxFlags::BTIME),
            FileSystem::Packed | FileSystem::Other => false,
        };
        // Tools that build a disk's image write whole seconds, whatever device it ends up on.
        let is_from_a_clock = found.stx_ctime.tv_nsec != 0;
        let ns = |time: StatxTimestamp| {
            time.tv_sec.wrapping_mul(1_000_000_000).wrapping_add(time.tv_nsec.into())
        };
        (is_file(found) && has(NEEDED) && is_on_a_disk && is_from_a_clock).then(|| Stamp {
            inode: found.stx_ino,
            size: found.stx_size,
            modified_ns: ns(found.stx_mtime),
            changed_ns: ns(found.stx_ctime),
        })
    }
}
