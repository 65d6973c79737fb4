import path from 'node:path';
import { TackError } from '../base/errors.ts';
import type { Host } from '../base/host.ts';
import { configHome, dataPath, packagePath } from '../base/paths.ts';
import { escapeMarkup } from '../base/words.ts';
import { logFile } from '../daemon/address.ts';

const MARK = 'Written by tack daemon install.';
const LABEL = 'dev.tackroom.daemon';

export const isOurUnit = (text: string) => text.includes(MARK);

/** systemd expands `%` everywhere, and `$` in a command line. */
const systemd = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('%', '%%').replaceAll('\n', '\\n')}"`;

/** The user unit that keeps the daemon up. It holds no secret: those go in `daemon.env`. */
export function serviceUnit(host: Host): { file: string; text: string; enable: string; disable: string } {
  // Homebrew removes a version's folder when it upgrades, and keeps this link.
  const node = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  const command = [node, packagePath('dist/cli/tack.cjs'), 'daemon', 'serve', '--supervised'];
  const env = Object.entries({
    PATH: host.env.PATH ?? '',
    TACK_HOME: dataPath(host),
    XDG_CONFIG_HOME: configHome(host),
  });
  if (host.platform === 'linux') {
    const lines = [
      ...[`# ${MARK}`, '[Unit]', 'Description=tackroom daemon', 'StartLimitIntervalSec=0', '', '[Service]'],
      // systemd takes no quote or backslash in the program's own path.
      `ExecStart=/usr/bin/env ${command.map((word) => systemd(word).replaceAll('$', '$$$$')).join(' ')}`,
      ...env.map(([name, value]) => `Environment=${systemd(`${name}=${value}`)}`),
      ...[
        'Restart=on-failure',
        'RestartSec=5',
        'KillMode=mixed',
        'SyslogIdentifier=tackroom',
        '',
        '[Install]',
        'WantedBy=default.target',
        '',
      ],
    ];
    return {
      file: path.join(configHome(host), 'systemd/user/tackroom.service'),
      text: lines.join('\n'),
      enable: 'systemctl --user daemon-reload && systemctl --user enable --now tackroom',
      disable: 'systemctl --user disable --now tackroom',
    };
  }
  if (host.platform !== 'darwin') {
    throw new TackError('tackroom writes units for systemd and launchd only.', {
      hint: 'Have your system run `tack daemon start` when you log in.',
    });
  }
  const string = (text: string) => `<string>${escapeMarkup(text)}</string>`;
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${MARK} -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key><array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${env.map(([name, value]) => `<key>${name}</key>${string(value)}`).join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>StandardOutPath</key>${string(logFile(host))}
  <key>StandardErrorPath</key>${string(logFile(host))}
</dict>
</plist>
`;
  return {
    file: path.join(host.home, 'Library/LaunchAgents', `${LABEL}.plist`),
    text,
    enable: `launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/${LABEL}.plist`,
    disable: `launchctl bootout gui/$(id -u)/${LABEL}`,
  };
}
