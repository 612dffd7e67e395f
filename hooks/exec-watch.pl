# The two ends of the exec watch that must be processes of their own. Perl starts in a fraction of Node's time.
# tori supplies the filter and the system call numbers, so nothing here knows an architecture or a rule.
#   start SECCOMP SENDMSG PRCTL EXECVE FLAGS PASS FILTER [FOLDER PROGRAM ARG...]
#   keep PPOLL RECEIVE SEND
delete $ENV{PERL_BADLANG};
shift eq 'keep' ? keep(@ARGV) : start(@ARGV);

# Installs the filter, hands its listener to tori and becomes the agent. Without a program it only tries the filter.
sub start {
  my ($seccomp, $sendmsg, $prctl, $execve, $flags, $pass, $hex, $folder, @command) = @_;
  my $filter = pack 'H*', $hex;
  my $program = pack 'S x6 P', length($filter) / 8, $filter;
  my $install = sub { syscall $seccomp + 0, 1, $flags + 0, $program };
  my $listener = $install->();
  # Anyone but root must first give up gaining privileges (PR_SET_NO_NEW_PRIVS).
  $listener = $install->() if $listener < 0 && syscall($prctl + 0, 38, 1, 0, 0, 0) == 0;
  $listener >= 0 or fail('the exec watch could not start');
  @command or exit 0;

  # The way through /proc keeps a socket's path short.
  open my $place, '<', $folder or fail("cannot open $folder");
  socket my $socket, 1, 2, 0 or fail('cannot make a socket');
  connect $socket, pack 'S Z*', 1, '/proc/self/fd/' . fileno($place) . '/exec.sock' or fail('tori is not listening');
  my $rights = pack 'Q l l l x4', 20, 1, 1, $listener;
  my $pid = pack 'l', $$;
  my $data = pack 'P Q', $pid, length $pid;
  my $message = pack 'x16 P Q P Q x8', $data, 1, $rights, length $rights;
  syscall($sendmsg + 0, fileno $socket, $message, 0) >= 0 or fail('tori is not listening');
  open my $sent, '<&=', $listener;
  close $sent;
  become($execve + 0, $pass + 0, @command);
  exec { $command[0] } @command or fail("cannot start $command[0]", $! == 2 ? 127 : 126);
}

# The filter lets an exec by that shows the pass, so the agent need not wait for tori. It returns on failure.
sub become {
  my ($execve, $pass, @command) = @_;
  my @places = $command[0] =~ m{/} ? $command[0] : map { ($_ || '.') . "/$command[0]" } split /:/, $ENV{PATH}, -1;
  my ($file) = grep { -f && -x } @places or return;
  my @variables = map { "$_=$ENV{$_}" } keys %ENV;
  my ($argv, $envp) = (pack('p*', @command, undef), pack('p*', @variables, undef));
  # Perl ignores this signal, and only its own exec puts that right.
  $SIG{FPE} = 'DEFAULT';
  syscall $execve, $file, $argv, $envp, $pass;
}

# Lets what the agent left running start programs, until the last of it has ended. The listener is stdin.
sub keep {
  my ($ppoll, $receive, $send) = @_;
  $0 = 'tori: serves what an agent left running';
  while (1) {
    my $poll = pack 'l s s', 0, 1, 0;
    syscall($ppoll + 0, $poll, 1, 0, 0, 0) > 0 or next;
    unpack('x6 s', $poll) & 1 or exit 0;
    my $request = "\0" x 80;
    ioctl STDIN, $receive, $request or next;
    my $answer = pack 'a8 q l L', $request, 0, 0, 1;
    ioctl STDIN, $send, $answer;
  }
}

sub fail {
  print STDERR "tori: $_[0]: $!\n";
  exit($_[1] // 126);
}
