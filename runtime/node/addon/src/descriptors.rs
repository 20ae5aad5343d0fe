//! Lets the descriptors that Node inherited outlive a restart in place.

#![allow(unsafe_code, reason = "the descriptors are known only by their numbers")]

use std::os::fd::BorrowedFd;

use rustix::io::{FdFlags, fcntl_setfd};

/// Node marks every descriptor up to this one close-on-exec, and those after it up to the first gap.
const ALWAYS_MARKED: i32 = 15;

/// Node's own few cannot be told from them. They stay open too, and the next Node marks them again.
pub fn keep_across_exec() {
    for number in 0..i32::MAX {
        // SAFETY: the call changes one flag and closes nothing, and fails if the number is not open.
        let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
        if fcntl_setfd(descriptor, FdFlags::empty()).is_err() && number > ALWAYS_MARKED {
            break;
        }
    }
}
