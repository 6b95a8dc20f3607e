//! Ends an engine's process together with whatever it has started.

#[cfg(unix)]
pub(super) use unix::ProcessTree;
#[cfg(not(unix))]
pub(super) use windows::ProcessTree;

#[cfg(unix)]
mod unix {
    use std::collections::HashSet;
    use std::fs;

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::{Pid, getpgrp};

    /// The process groups of an engine and its descendants. A wrapper such as `timeout` or `setsid`
    /// gives the engine a group of its own, which only Linux shows.
    pub struct ProcessTree(HashSet<i32>);

    impl ProcessTree {
        /// `leader` leads its group. Call this while it runs: orphans cannot be traced.
        pub fn of(leader: u32) -> Self {
            let mut others = processes();
            let mut parents = vec![leader as i32];
            let mut groups = HashSet::from([leader as i32]);
            while let Some(id) = parents.pop() {
                for [child, _, group] in others.extract_if(.., |[_, parent, _]| *parent == id) {
                    parents.push(child);
                    groups.insert(group);
                }
            }
            groups.retain(|&group| group > 1 && group != getpgrp().as_raw());
            Self(groups)
        }

        /// Lets a wrapper clean up, or pass the request on, as to a container.
        pub fn ask_to_end(&self) {
            self.signal(Signal::SIGTERM);
        }

        pub fn kill(&self) {
            self.signal(Signal::SIGKILL);
        }

        fn signal(&self, signal: Signal) {
            for &group in &self.0 {
                // This fails only if nothing is left to end.
                let _ = killpg(Pid::from_raw(group), signal);
            }
        }
    }

    /// The id, parent and group of every process.
    fn processes() -> Vec<[i32; 3]> {
        let describe = |entry: fs::DirEntry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
            let stat = fs::read(entry.path().join("stat")).ok()?;
            let stat = String::from_utf8_lossy(&stat);
            // The program's name, in brackets, is followed by the state, the parent and the group.
            let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1);
            Some([id, fields.next()?.parse().ok()?, fields.next()?.parse().ok()?])
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect()
    }
}

#[cfg(not(unix))]
mod windows {
    use std::process::Command;

    pub struct ProcessTree(u32);

    impl ProcessTree {
        pub fn of(leader: u32) -> Self {
            Self(leader)
        }

        /// A console program cannot be asked, and its children cannot be traced once it has ended.
        pub fn ask_to_end(&self) {
            self.kill();
        }

        pub fn kill(&self) {
            // This fails only if nothing is left to end.
            let _ =
                Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.to_string()]).output();
        }
    }
}
