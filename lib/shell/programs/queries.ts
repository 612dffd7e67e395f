import type { CallClass } from '../facts.ts';

export interface Query {
  class: CallClass;
  /** It loads nothing from the folder, so it may run before trust. */
  inert?: boolean;
  /** What it prints was written by someone else. */
  source?: boolean;
  /** Patterns, as lib/shell/pattern.ts describes them. */
  commands: string[];
}

const GO_RUNS = '!-w|-u|-toolexec|-exec|-vettool|-mod=mod|-export|-compiled|-http';

/** Subcommands of larger tools that only read or fetch. */
export const QUERIES: Query[] = [
  {
    class: 'read',
    inert: true,
    commands: [
      'npm|pip|deno|make|uv $ --version',
      'java $ -version !-javaagent*|-agent*',
      'npm|docker|gem $ -v',
      'gem list|env|which|contents $',
      'gcloud config list|get|get-value',
      `go version|env|doc|help|list ${GO_RUNS}`,
      'go mod graph|why',
      'gofmt !-w|-cpuprofile',
      'npm ls|list|root|prefix|explain|why|help',
      'npm config get|list|ls',
      'pip list|show|freeze|check !--log|--python',
      'brew list|ls|deps|leaves|config',
      'brew $ --prefix|--version',
      'dpkg -l|-L|-s|-S|--list !-i|-r|-P|--install|--remove|--purge',
      'dpkg-query|lsb_release',
      'apt-cache search|show|policy|depends',
      'apt list|show|search',
      'docker|podman ps|images|logs|inspect|version|info|top|stats|history|port|diff',
      'docker|podman container|image|volume|network|context|system ls|list|inspect|logs|df|show',
      'docker|podman compose ps|logs|ls|images|version',
      'docker-compose ps|logs|images|version',
      'systemctl status|show|cat|is-*|list-*',
      'launchctl list|print',
      'defaults read|domains',
      'crontab $ -l !-r|-e',
      'hostname|mount|ifconfig $ !-F|-a|--file|--all',
      'ip a|addr|address|r|route|link $ !-b|-batch',
      'ip a|addr|address|r|route|link show|list|get',
      'tmux ls|list-sessions|list-windows|list-panes|has-session $ !-F|-f',
      'unzip -l|-t|-p|-Z !-d|-o',
      'yq !-i|--inplace|--in-place|-s|--split-exp',
      'top -b|-l',
    ],
  },
  {
    class: 'read',
    commands: [
      'cargo tree|metadata|locate-project !--config',
      `go vet ${GO_RUNS}`,
      'golangci-lint version|linters',
      'golangci-lint run !--fix|--output.*|--out-format=*:*|--cpu-profile-path|--mem-profile-path|--trace-path|-c|--config',
      'staticcheck !-debug.*',
      'rustc|cargo $ -V|--version !-Z*',
      'uv pip list|show|freeze|tree !--python|-p',
      'pnpm|yarn ls|list|why',
      'mise ls|list|current|which|where|version',
      'mise tasks $',
      'mise tasks ls|info',
      'terraform|tofu show|output|version|providers $',
      'terraform|tofu state|workspace list|show',
    ],
  },
  {
    class: 'net',
    inert: true,
    commands: [
      'dig|nslookup|host|ping|traceroute',
      'npm outdated|ping|whoami',
      'npm audit $',
      'kubectl|oc get|describe|top|explain|version|api-resources|api-versions|cluster-info|logs|events !--kubeconfig|--output-directory',
      'kubectl|oc config view|get-contexts|current-context',
      'helm list|ls|status|history|get|version',
      'aws * ls|describe-*|list-*|get-caller-identity',
    ],
  },
  { class: 'net', inert: true, source: true, commands: ['npm view|info|show|search', 'brew info|search', 'whois'] },
];
