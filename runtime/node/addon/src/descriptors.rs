//! Lets the descriptors that Node inherited outlive a restart in place.

#![allow(unsafe_code, reason = "the descriptors are known only by their numbers")]

/// Node marks every descriptor up to this one close-on-exec, and those after it up to the first gap.
const ALWAYS_MARKED: i32 = 15;

/// Node's own few cannot be told from them. They stay open too, and the next Node marks them again.
pub fn keep_across_exec() {
    for number in 0..i32::MAX {
        // SAFETY: the call changes one flag and closes nothing, and fails if the number is not open.
        if unsafe { libc::fcntl(number, libc::F_SETFD, 0) } < 0 && number > ALWAYS_MARKED {
            break;
        }
    }
}
