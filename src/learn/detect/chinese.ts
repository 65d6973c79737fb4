import { anyOf } from './any-of.ts';

// Chinese has no tense or article to tell "do this now" from "do it this way", and 都, 统一, 禁止 and 不要再 are as common in
// a task as in a rule. So such a word counts only in a sentence that asks for no work and is about how to work.

export const HAN = /[\u4e00-\u9fff]/;

/** Words that set a rule whatever follows, where they open a clause: 登录以后 is "after signing in". */
const FOR_GOOD =
  /(?:^|[，,：:；;\s]|那|你|请|还有|另外|记得|但)(?:以[后後]|今[后後]|往后|从现在(?:起|开始)|从今|记住[，,：:\s]|记住了|记一下)|我(?:都|就)?说过|说了多少|说过多少/;
const TASK_OPENING = String.raw`(?:(?:请|请你|麻烦|麻烦你|现在|先|再|然后|顺便|另外|接下来|还要|需要|我想|我要)\s*)*(?:帮|把|将|给(?!我)|为|加(?:一?[个条列]|上)|添加|新增(?!的)|新建(?!的)|增加|实现|写一?[个份段篇]|做一?个|修复|修一?下|改一?下|改成|重构|优化|解释|看一?[看下]|查一?下|检查|列出|删掉|去掉|生成(?!的)|创建|升级|支持)`;
const TASK_CLAUSE = new RegExp(`(?:^|[，,；;]\\s*)${TASK_OPENING}`);
/** Parts of a task, a report or a plan, wherever they stand. */
const OF_THE_MOMENT = anyOf(`
  帮我|帮忙|(?<!每次.*)一下|现在|刚才|剩下|继续|[下本这]周|明天|一遍|看看|哪|这[两三四几些]|那[两三四几些]|(?:加|改|做|写|删)一个|(?:后续|以后|下次|下个版本|将来).{0,6}(?:支持|上线|发布|接入|扩展|迁移)
  (?<!不要再.{0,20}|别.{0,20}|记住|说过.{0,6}|就行|就好|可以)了[。！!]?$`);
const PRACTICE = anyOf(String.raw`
  提交|推送|合并|分支|注释|测试|单测|命名|变量|函数|类型|缩进|引号|分号|格式化|风格|依赖|导入|导出(?=.*(?:默认|具名|命名))|(?:默认|具名|命名)导出|目录|文件名|文档|日志|代码|组件|迁移|脚本|异常|硬编码|循环|包管理
  回答|回复|总结|中文|英文|表情|问我|给我|你|我(?:更|比较|不)?(?:喜欢|偏好|习惯|倾向)|约定|规范|规矩|惯例|(?:我们|咱们|本|这个)的?(?:项目|仓库|团队|工程|代码库).*(?:一律|统一|都|只|不|禁止)
  (?:用|跑|写|加|走|改|动|到|往|别|不要|禁止|每次)\s*\x60?[a-z.@]{2}`);

/** The sentence without the request for work that may follow a rule in it. */
export function withoutTask(sentence: string): string {
  const at = sentence.search(/[，,；;]\s*(?:(?:现在|接下来|然后|顺便)请?|请)?(?:帮我|帮忙)|[，,；;]\s*(?:现在|接下来)/);
  return at > 0 && FOR_GOOD.test(sentence.slice(0, at)) ? sentence.slice(0, at) : sentence;
}

/** `unsure` is a rule only if the user comes to say it again. */
export function kindOfChinese(sentence: string): 'task' | 'rule' | 'unsure' {
  if (FOR_GOOD.test(sentence)) return /以[后後].{0,6}(?:支持|上线|接入|扩展)/.test(sentence) ? 'task' : 'rule';
  if (TASK_CLAUSE.test(sentence) || OF_THE_MOMENT.test(sentence)) return 'task';
  return PRACTICE.test(sentence) ? 'rule' : 'unsure';
}
