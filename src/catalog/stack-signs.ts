export interface StackSign {
  /** The endings, with their dot, and the whole names of files that show the stack. */
  files?: string;
  /** Other paths that show it. */
  path?: RegExp;
  /** Manifests, and the text in one that shows the stack. */
  mentions?: [manifest: RegExp, text: RegExp][];
  /** Languages and frameworks get a skill before services and tools do. */
  supporting?: boolean;
}

const NPM = /(^|\/)package\.json$/;
const PYTHON = /(^|\/)(pyproject\.toml|requirements[^/]*\.txt|requirements\/[^/]+\.txt|Pipfile|setup\.(py|cfg))$/;
const JVM = /(^|\/)(pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml)$/;
const COMPOSER = /(^|\/)composer\.json$/;
const GEMS = /(^|\/)Gemfile$/;
const OTHER = /(^|\/)(go\.mod|Cargo\.toml|[^/]+\.[cf]sproj|(docker-)?compose[^/]*\.ya?ml|schema\.prisma)$/;

const npm = (names: string): [RegExp, RegExp] => [
  NPM,
  new RegExp(`"(${names})"\\s*:\\s*"[\\^~<>=*\\d]|"(${names})"\\s*:\\s*"(latest|next|workspace:|catalog:|npm:)`),
];
const python = (name: string): [RegExp, RegExp] => [PYTHON, new RegExp(`(^|["'\\s])${name}(["'\\s[=<>~!;]|$)`, 'im')];
const service = (npmNames: string, elsewhere: RegExp): StackSign => ({
  supporting: true,
  mentions: [npm(npmNames), ...[PYTHON, JVM, GEMS, OTHER].map((file): [RegExp, RegExp] => [file, elsewhere])],
});

export const STACK_SIGNS: Record<string, StackSign> = {
  typescript: { files: '.js .jsx .ts .tsx .cjs .mjs .cts .mts package.json tsconfig.json deno.json' },
  python: { files: '.py pyproject.toml requirements.txt Pipfile' },
  go: { files: '.go go.mod' },
  rust: { files: '.rs Cargo.toml' },
  cpp: { files: '.c .cc .cpp .cxx .hpp CMakeLists.txt' },
  csharp: { files: '.cs .csproj' },
  fsharp: { files: '.fsproj .fsx' },
  java: { files: '.java pom.xml build.gradle' },
  kotlin: { files: '.kt .kts' },
  swift: { files: '.swift' },
  dart: { files: '.dart pubspec.yaml' },
  php: { files: '.php composer.json' },
  perl: { files: '.pl .pm cpanfile Makefile.PL' },
  ruby: { files: '.rb Gemfile' },
  arkts: { files: '.ets oh-package.json5' },
  solidity: { files: '.sol foundry.toml' },

  nextjs: { mentions: [npm('next')] },
  nuxt: { mentions: [npm('nuxt')] },
  'react-native': { mentions: [npm('react-native|expo')] },
  react: { mentions: [npm('react')] },
  vue: { mentions: [npm('vue|nuxt')] },
  angular: { mentions: [npm('@angular/core')] },
  nestjs: { mentions: [npm('@nestjs/core')] },
  django: { mentions: [python('django')] },
  fastapi: { mentions: [python('fastapi')] },
  pytorch: { mentions: [python('torch')] },
  springboot: { mentions: [[JVM, /org\.springframework\.boot|spring-boot/]] },
  quarkus: { mentions: [[JVM, /io\.quarkus/]] },
  ktor: { mentions: [[JVM, /io\.ktor/]] },
  android: { files: 'AndroidManifest.xml', mentions: [[JVM, /com\.android\.(application|library)/]] },
  laravel: { mentions: [[COMPOSER, /"laravel\/framework"/]] },
  rails: { mentions: [[GEMS, /gem\s+["']rails["']/]] },

  prisma: { supporting: true, files: '.prisma', mentions: [npm('prisma|@prisma/client')] },
  postgres: service(
    'pg|postgres|@neondatabase/serverless',
    /postgres|psycopg|asyncpg|jackc\/pgx|lib\/pq|npgsql|gem ["']pg["']/i,
  ),
  mysql: service('mysql2?|mariadb', /mysql|mariadb/i),
  clickhouse: service('@clickhouse/client', /clickhouse/i),
  redis: service('redis|ioredis', /\bredis\b|valkey/i),
  jpa: { supporting: true, mentions: [[JVM, /data-jpa|hibernate|jakarta\.persistence/]] },
  celery: { supporting: true, mentions: [python('celery')] },
  mcp: { supporting: true, mentions: [npm('@modelcontextprotocol/(sdk|server)'), python('(fast)?mcp')] },
  playwright: { supporting: true, mentions: [npm('@playwright/test'), python('(pytest-)?playwright')] },
  bun: { supporting: true, files: 'bun.lock bun.lockb bunfig.toml' },
  vite: { supporting: true, mentions: [npm('vite')] },
  docker: { supporting: true, path: /(^|\/)(Dockerfile[^/]*|(docker-)?compose\.ya?ml)$/ },
  kubernetes: { supporting: true, path: /(^|\/)(Chart\.yaml|kustomization\.ya?ml|(k8s|kubernetes)\/.*\.ya?ml)$/ },
  web: { supporting: true, files: '.html .css .scss .jsx .tsx .vue .svelte .astro' },
};
