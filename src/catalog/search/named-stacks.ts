/** How a request in lower case names a stack, where that is not simply the stack's name. */
const SPELLINGS: Record<string, RegExp> = {
  typescript: /\b(typescript|javascript|ts|js|tsc|node(js)?|npm|pnpm|express)\b/,
  python: /\b(python\d?|py|pytest|pip|flask|asyncio|pandas)\b/,
  go: /\bgolang\b|goroutine|\bgo\.mod|\b(in|my|our|a|an|the|this|for|idiomatic|with|some) go\b|\bgo (test|mod|vet|build|code|service|package|project|module|func|handler|program|app|lib|[\u4e00-\u9fff])|[\u4e00-\u9fff] ?go\b|\bgo[\u4e00-\u9fff]/,
  rust: /\b(rust|cargo|tokio|crate|clippy)\b/,
  cpp: /\bc\+\+|\b(cpp|cmake|gtest|googletest)\b|\bstd::/,
  csharp: /\bc#|\.net\b|\b(csharp|dotnet|ef core)\b/,
  fsharp: /\bf#|\bfsharp\b/,
  java: /\b(java|maven)\b/,
  swift: /\b(swift(ui)?|ios|xcode|iphone|macos)\b/,
  dart: /\b(dart|flutter)\b/,
  android: /\b(android|jetpack)\b|安卓/,
  arkts: /\b(arkts|harmonyos)\b|鸿蒙/,
  nextjs: /\bnext\.?js\b|\bnext \d/,
  nestjs: /\bnest(\.?js)?\b/,
  react: /\breact\b(?![ -]native)/,
  'react-native': /\b(react[ -]native|expo|rn)\b/,
  springboot: /\bspring/,
  jpa: /\b(jpa|hibernate)\b/,
  postgres: /\b(postgres(ql)?|pg|psql|supabase)\b/,
  mysql: /\b(mysql|mariadb|innodb)\b/,
  kubernetes: /\b(kubernetes|k8s|kubectl|helm)\b/,
  docker: /\bdocker/,
  pytorch: /\b(py)?torch\b/,
  web: /\b(css|html)\b/,
};

/** The language that a framework is written for. */
const LANGUAGES: Record<string, string> = {
  react: 'web',
  nextjs: 'react',
  vue: 'web',
  nuxt: 'vue',
  angular: 'web',
  'react-native': 'react',
  nestjs: 'typescript',
  web: 'typescript',
  django: 'python',
  fastapi: 'python',
  celery: 'python',
  pytorch: 'python',
  springboot: 'java',
  quarkus: 'java',
  jpa: 'java',
  ktor: 'kotlin',
  android: 'kotlin',
  laravel: 'php',
  rails: 'ruby',
};

export function namedStacks(need: string, known: Iterable<string>): Set<string> {
  const text = need.toLowerCase();
  const words = new Set(text.match(/[a-z]+/g));
  const spelling = (stack: string) => (Object.hasOwn(SPELLINGS, stack) ? SPELLINGS[stack] : undefined);
  return new Set([...known].filter((stack) => spelling(stack)?.test(text) ?? words.has(stack)));
}

/** A stack and those that it is built on. */
export function lineage(stack: string): string[] {
  const parent = Object.hasOwn(LANGUAGES, stack) ? LANGUAGES[stack] : undefined;
  return parent ? [stack, ...lineage(parent)] : [stack];
}
