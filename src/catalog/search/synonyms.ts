// Words that people use for one thing, in English and Chinese. A line or a `|` starts a group. They let a request reach
// an item that words it differently, and a Chinese request reach a pack that is written in English.
const GROUPS = `
slow, sluggish, laggy, lag, takes forever, takes ages, crawl, speed up, faster, performance, perf, 慢, 卡顿, 很卡, 性能, 提速, 加速, 耗时
optimize, optimise, tune, 优化, 调优 | latency, p99, p95, response time, 延迟, 时延, 响应时间 | throughput, qps, rps, 吞吐
benchmark, timings, load test, stress test, 压测, 基准, 压力测试 | profile, profiler, flame graph, flamegraph, 火焰图, 性能分析
memory leak, out of memory, oom, 内存泄漏, 内存溢出, 内存泄露 | cache, memoize, 缓存 | hang, freeze, stuck, 卡死, 卡住, 挂起
test, spec, 测试, 用例 | unit test, 单测, 单元测试 | mock, stub, fake, 模拟, 打桩 | coverage, 覆盖率 | fixture, 夹具
tdd, test first, test driven, red green, failing test, 测试驱动, 先写测试, 测试先行 | e2e, end to end, 端到端
flaky, intermittent, randomly, sporadic, sometimes, occasionally, 偶现, 偶发, 时好时坏, 不稳定, 随机, 偶尔
regression, reintroduce, comes back, 回归 | assert, assertion, 断言 | verify, double check, sanity check, confirm, 验证, 确认, 核实
bug, defect, broken, 缺陷, 故障 | error, exception, 报错, 错误, 异常 | crash, segfault, panic, 崩溃, 闪退 | fail, failure, 失败
debug, troubleshoot, diagnose, root cause, track down, 调试, 排查, 排错, 除错, 排障, 定位, 根因 | reproduce, repro, 复现, 重现
retry, backoff, 重试, 退避 | fault tolerance, resilience, 容错 | timeout, 超时 | swallow, silently, silent, 吞掉, 静默 | circuit breaker, 熔断 | log, logging, 日志
review, look over, second opinion, critique, 审查, 评审, 审核, 审阅, 走查 | audit, assess, 审计, 盘点 | refactor, restructure, 重构
simplify, clean up, cleanup, tidy, 简化, 清理, 精简 | dead code, unused, 死代码, 无用, 没用到 | tech debt, technical debt, 技术债
convention, style, idiom, idiomatic, best practice, 规范, 风格, 约定, 惯例, 地道, 最佳实践 | lint, linter, formatter, 格式化, 静态检查
legacy, inherited, old codebase, 遗留, 老项目, 祖传, 老代码 | onboard, unfamiliar, new to, just joined, 上手, 接手, 新人, 入职, 陌生
codebase, repo, repository, 代码库, 仓库 | walkthrough, tour, walk through, 导览, 讲解 | architecture, 架构 | module, 模块
decouple, coupling, 解耦, 耦合 | layer, 分层 | dependency injection, di, 依赖注入 | domain, business logic, 领域, 业务逻辑
plan, roadmap, break down, milestone, 计划, 规划, 拆分, 拆解, 分解 | requirement, prd, user story, 需求
acceptance criteria, definition of done, 验收 | vague, ambiguous, unclear, fuzzy, 模糊, 不清楚, 不明确, 含糊
decision, decide, choose, trade off, tradeoff, pros and cons, torn, 决策, 决定, 选型, 取舍, 权衡, 纠结, 利弊 | adr, decision record, 决策记录
docs, documentation, readme, 文档 | outdated, stale, out of date, drift, 过时, 过期, 脱节 | comment, 注释
library, package, lib, dependency, 依赖, 第三方库, 类库 | reinvent, existing, off the shelf, ready made, 现成, 轮子, 已有
research, investigate, survey, 调研, 研究 | source, citation, cite, 来源, 引用, 出处 | compare, comparison, versus, vs, 对比, 比较
pr, pull request, merge request, 合并请求 | git, version control, 版本控制 | commit, 提交 | branch, 分支 | merge, 合并 | conflict, 冲突 | rebase, 变基
issue, ticket, 工单 | open source, oss, make public, 开源 | license, licence, 许可证, 协议 | changelog, release notes, 更新日志
deploy, deployment, rollout, roll out, release, ship, 部署, 发布, 发版 | production, prod, go live, launch, 上线, 生产, 线上
rollback, roll back, revert, 回滚 | canary, blue green, 灰度, 金丝雀, 蓝绿 | downtime, outage, 停机, 宕机 | health check, probe, 健康检查, 探针
ci, pipeline, github actions, 流水线, 持续集成, 持续交付 | build, compile, 构建, 编译 | bundle, packaging, 打包 | install, 安装 | upgrade, 升级
docker, dockerfile, container, 容器, 镜像 | kubernetes, k8s, kubectl, helm, pod | cluster, 集群 | autoscale, scale, hpa, 扩容, 伸缩
monitor, monitoring, observability, metrics, 监控, 指标, 可观测 | dashboard, grafana, 仪表盘, 看板, 面板, 大盘 | alert, alarm, 告警, 报警
environment, env, 环境 | config, configuration, settings, 配置 | reproducible, 可复现 | executable, exe, binary, installer, 可执行, 安装包
database, db, 数据库 | postgres, postgresql, pg, psql, supabase | mysql, mariadb, innodb | query, sql, 查询 | index, 索引
migration, migrate, alter table, schema change, 迁移, 表结构变更 | schema, 表结构 | column, field, 字段 | transaction, 事务
lock, 锁, 加锁, 锁表 | deadlock, 死锁 | connection pool, 连接池 | replica, replication, 主从, 从库 | partition, shard, 分区, 分片, 分表
bulk, batch, backfill, ingest, etl, 批量, 回填, 导入, 批处理 | analytics, olap, aggregate, 聚合, 统计 | orm, entity, 实体
duplicate, twice, dedupe, 重复, 去重, 两次 | idempotent, idempotency, 幂等 | pagination, paginate, paging, 分页
api, endpoint, 接口 | rest, restful | versioning, 版本 | status code, 状态码 | rate limit, throttle, 限流 | webhook, callback, 回调
openapi, swagger, contract, 契约 | backend, back end, server side, 后端, 服务端 | frontend, front end, 前端 | middleware, 中间件
queue, background job, worker, 队列, 后台任务, 异步任务 | cron, schedule, periodic, 定时, 调度 | route, router, routing, 路由
async, asynchronous, await, 异步 | concurrency, concurrent, thread, 并发, 线程 | parallel, at once, simultaneously, 并行, 同时
race condition, data race, 竞态, 数据竞争 | coroutine, 协程 | validate, validation, 校验 | serialize, serializer, 序列化
integration, integrate, connector, 集成, 对接, 接入 | generics, generic, 泛型 | type, typing, 类型 | pointer, 指针 | lifetime, 生命周期
borrow, ownership, 借用, 所有权 | null, nil, 空指针 | controller, 控制器 | annotation, decorator, 注解, 装饰器
security, secure, harden, 安全, 加固 | vulnerability, vuln, exploit, cve, 漏洞 | attack, attacker, hack, 攻击 | injection, 注入
auth, authentication, login, sign in, 认证, 登录, 鉴权, 身份验证 | authorization, permission, access control, 权限, 授权, 越权
secret, credential, api key, password, 密钥, 凭证, 密码 | leak, expose, 泄露, 泄漏 | encrypt, encryption, 加密 | upload, 上传
sanitize, redact, scrub, mask, anonymize, 脱敏 | privacy, pii, 隐私 | compliance, compliant, 合规 | bounty, 赏金
patient, clinical, medical, hospital, healthcare, ehr, emr, 患者, 病人, 临床, 医疗, 医院, 病历 | drug, medication, dose, 药物, 用药, 剂量
noisy, variance, vary, jitter, fluctuate, 波动, 抖动 | smoke test, post deploy, post release, 冒烟
smart contract, solidity, 合约 | wallet, 钱包 | ethereum, evm, erc20, erc, on chain, 以太坊, 链上 | decimals, precision, 精度, 小数
payment, pay, 支付, 付款 | trading, trade, 交易 | hash, checksum, sha256, 哈希 | liquidity, amm, swap, 流动性
ui, interface, 界面 | page, screen, 页面 | component, widget, 组件 | button, 按钮 | form, 表单 | modal, dialog, popup, 弹窗, 对话框
state, store, 状态 | render, rerender, 渲染 | hydration, 水合 | ssr, server side rendering, 服务端渲染 | reactive, reactivity, 响应式
accessibility, accessible, a11y, wcag, screen reader, voiceover, aria, 无障碍, 读屏, 屏幕阅读器, 可访问性 | keyboard, 键盘 | focus, 焦点
animation, animate, motion, transition, 动画, 动效, 过渡 | gesture, drag, swipe, 手势, 拖拽 | scroll, 滚动 | layout, 布局
ugly, bland, generic looking, polish, prettier looking, boring, 难看, 好看, 美化, 质感, 丑, 精致 | spacing, padding, 间距 | font, typography, 字体, 排版
color, colour, palette, 颜色, 配色 | theme, dark mode, 主题, 暗色, 深色 | mockup, figma, screenshot, 设计稿, 截图, 设计图 | icon, 图标
browser, chrome, 浏览器 | click, 点击 | desktop, 桌面 | mobile, phone, 移动端, 手机 | navigation, 导航 | hot reload, hmr, 热更新
android, 安卓 | ios, iphone, ipad, apple, 苹果 | harmonyos, arkts, 鸿蒙 | on device, offline, 端侧, 离线, 设备端 | cross platform, multiplatform, 跨平台
javascript, js, typescript, ts | node, nodejs | golang, go | csharp, dotnet, asp net | nextjs, next js | nestjs, nest | springboot, spring
agent, assistant, 智能体, 代理, 助手 | llm, ai, gpt, claude, language model, 大模型 | prompt, 提示词 | subagent, 子代理, 子智能体
context, 上下文 | compact, compaction, summarize, 压缩 | conversation, session, chat, 对话, 会话 | forget, 忘记, 遗忘, 忘了
eval, evaluate, evaluation, grade, score, 评估, 评测, 打分, 评分 | loop, 循环 | autonomous, unattended, overnight, 自主, 无人值守, 通宵
tool, function calling, 工具 | hallucinate, make up, 幻觉, 编造 | retrieval, retrieve, rag, 检索 | skill, 技能 | orchestrate, coordinate, 编排, 协调
cost, bill, spend, expensive, cheaper, budget, 成本, 费用, 账单, 太贵, 省钱, 预算, 烧钱 | delegate, hand off, 委派, 交给
scrape, scraper, crawler, 爬虫, 抓取, 爬取, 采集 | parse, extract, 解析, 提取, 抽取 | regex, regular expression, 正则
machine learning, ml, 机器学习 | model, 模型 | train, training, 训练 | inference, serving, 推理 | gpu, cuda, 显存, 显卡
dataset, 数据集 | feature, 特征, 功能 | gradient, 梯度 | tensor, 张量 | recommend, recommendation, recommender, feed, 推荐 | rank, ranking, 排序
`;

export function synonymGroups(): string[][] {
  return GROUPS.trim()
    .replaceAll('\n', ' | ')
    .split(' | ')
    .map((group) => group.split(', '));
}
