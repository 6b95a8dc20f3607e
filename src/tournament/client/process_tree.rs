//! Ends an engine's process together with whatever it has started.

#[cfg(unix)]
pub(super) use unix::ProcessTree;
#[cfg(windows)]
pub(super) use windows::ProcessTree;

#[cfg(unix)]
mod unix {
    use std::collections::HashSet;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::{fs, io};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::{Pid, getpgrp};

    /// The process groups of an engine and its descendants. A wrapper such as `timeout` or `setsid`
    /// gives the engine a group of its own, which only Linux shows.
    pub struct ProcessTree {
        leader: i32,
        groups: HashSet<i32>,
    }

    impl ProcessTree {
        /// In a group of its own, the engine does not see our Ctrl-C, and an engine behind a wrapper
        /// script can be ended together with the script.
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let child = command.process_group(0).spawn()?;
            let leader = child.id() as i32;
            Ok((child, Self { leader, groups: HashSet::from([leader]) }))
        }

        /// Finds the descendants. Call this while the engine runs: orphans cannot be traced.
        pub fn trace(&mut self) {
            let (mut others, mut parents) = (processes(), vec![self.leader]);
            while let Some(id) = parents.pop() {
                for [child, _, group] in others.extract_if(.., |[_, parent, _]| *parent == id) {
                    parents.push(child);
                    self.groups.insert(group);
                }
            }
            self.groups.retain(|&group| group > 1 && group != getpgrp().as_raw());
        }

        /// Lets a wrapper clean up, or pass the request on, as to a container.
        pub fn ask_to_end(&mut self) {
            self.signal(Signal::SIGTERM);
        }

        pub fn kill(&mut self) {
            self.signal(Signal::SIGKILL);
        }

        fn signal(&self, signal: Signal) {
            for &group in &self.groups {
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

#[cfg(windows)]
mod windows {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// The job that holds an engine and its descendants. Windows ends them when it is closed, even
    /// if that is because this process was killed.
    pub struct ProcessTree(Option<Job>);

    impl ProcessTree {
        /// In a group of its own, the engine does not see our Ctrl-C.
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let job =
                Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            // This fails if the engine has ended already, which its first command will show.
            let _ = job.assign_process(child.as_raw_handle() as isize);
            Ok((child, Self(Some(job))))
        }

        #[expect(clippy::unused_self, reason = "the job takes in each new process by itself")]
        pub fn trace(&mut self) {}

        /// A console program cannot be asked.
        pub fn ask_to_end(&mut self) {
            self.kill();
        }

        pub fn kill(&mut self) {
            self.0 = None;
        }
    }
}
