## The plan

plan-last-days = 最近 30 天
plan-on-days = { $days }{ " " }
plan-in-place = { $place }，{ $period }
plan-spent = { $period }{ whole-spent }
plan-total = { $spent }：{ $count } 项措施估计可节省 { $saving }，即 { $share }。
plan-empty = { $spent }：没有能明显省钱的措施。
plan-no-spending = 还没有带价格的费用记录，无法给出方案。
plan-already = { $spent }，其中有些会话运行时还没有 te 的压缩或你现在的设置。这些估计能节省其中的 { $saving }，即 { $share }；各项措施的节省在此之外另算。
plan-billed = 其中 { $saving } 会从你实际支付的 { $cost } 中省下；其余属于订阅套餐或没有价格的线路。
plan-overridden = 仓库 { $name } 自己设置了 { $settings }，全局设置不会改变它。要让措施在那里也生效：`{ $te } config --repo { $repository } unset { $keys }`。
plan-from-exports = 导出文件看不出哪些轮次无人值守、会话有多长、推理被重读了多少，所以每个人自己运行 `{ $te } save` 得到的结果更准。
save-in-trial = { $key } 的试验正在进行，这样做会使两组相同，因此未做任何更改。请先用 `{ $te } trial stop` 结束试验
plan-unpriced = 没有价格的请求未计入。设置方法见 `{ $te } prices`。
plan-not-installed = te 尚未安装，运行 `{ $te } install` 之后设置才会生效。
plan-not-acting = te 目前不作用于会话，所以设置还不会生效。请运行 `{ $te } { $arguments }`。
plan-advice = { $title }：约省 { $saving }。{ $basis }代价：{ $risk }
title-advice = 可以改什么（估算，每项都在前几项的基础上另算）
the-provider = 提供商
why-see-plan = 各项措施列在最后{ $can_take ->
        [true] ，用 `{ $te } save` 即可采用其中的设置项
       *[false] {""}
    }。

step-hours = 无人值守的任务等到空闲时段
step-compaction = 压缩长会话
step-compaction-in = 在 { $name } 中压缩长会话
step-effort = 推理等级用 { $to }，不用 { $from }
step-subagent-model = 子智能体用 { $to }，不用 { $from }
step-model = 用 { $to }，不用 { $from }
step-cache = 让 { $provider } 的缓存不再失效
step-prefix = 让提示词和工具保持不变
step-servers = 不再发送闲置 MCP 服务器的 schema
step-failures = 消除反复失败的调用
step-limit = 每轮到 { $limit } 次请求即停止
taken-effort = 推理等级用 { $to }
taken-subagent-model = 子智能体用 { $to }
taken-model = 新会话用 { $to }

risk-hours = 要等到高峰时段结束
risk-compaction = 较早的细节，除非模型主动找回
risk-compaction-and-rest = 较早的细节；te 的其他功能也会一并开启
risk-effort-max = 很小（据 DeepSeek 自己的数据）
risk-unknown = 对你的工作影响未知：{ $te } trial start { $setting }
risk-cache = 换一条线路，或避免长时间停顿
risk-prefix = 可能要停用一个插件
risk-servers = 模型要用时多一次请求
risk-failures = 修复原因所需的时间
risk-limit = 正常的长任务也会被停止

basis-hours = 依据你自己在高峰时段开始的 headless、定时和目标任务；你手动输入的提问不受影响。{ $peak }
basis-compaction = 依据你自己的 { $sessions } 个长会话，已扣除生成摘要的费用。
basis-effort-own = 依据你自己的会话：{ $to } 下每次请求的推理量比 { $from } 少 { $share }（任务并不相同）。
basis-effort-published = 依据公开数据而非你自己的会话：推理量减少 { $share }，来自{ $from ->
        [max] { " " }DeepSeek 关于其模型的报告
       *[other] 公开排行榜对 DeepSeek 模型的测试
    }。
basis-model = 依据你自己的会话：同样的 token 按 { $to } 的价格计算。
basis-cache = 依据你自己的会话：原样重发的内容有 { $share } 未命中缓存。换一条线路使用该模型可能会好一些。
basis-prefix = 在你自己的会话中，缓存失效是因为{ $cause }。{ $remedy }
basis-servers = 依据你自己的会话：从未调用过 { $names }。
basis-failures = 依据你自己的会话：有 { $count } 次调用与以往会话的失败相同。
basis-limit = 依据你自己的会话：其中 { $sessions } 个陷入循环后仍在继续。

## te save

save-column-saves = 节省
save-column-in-all = 累计
save-column-risk = 代价
save-bases = 假设模型的步骤不变，每项节省都在前几项的基础上另算。“累计”是到该项为止的节省占上面总额的比例。
save-basis-by-hand = { $basis }这一项 te 无法代劳，可以先运行 `{ $command }`。
save-detail = 代价：{ $risk }。{ $basis }
save-how = 按编号采用，如 `{ $te } save 1`；或用 `{ $te } save all` 全部采用。`{ $te } save undo` 可全部恢复。
save-left-out = “费用”标签页里还有 { $count } 项需要手动完成的措施。
save-pick = 采用哪几项？输入编号或 all，直接回车则不采用：
save-ask = 为所有仓库的新会话设置 { $settings }？
save-is-global = 方案涵盖所有仓库，请去掉 --repo。只看一个仓库请用 `{ $te } why --repo NAME`
save-no-such-step = 方案中没有 { $name } 这一项，未做任何更改。`{ $te } save` 会列出各项
save-by-hand = “{ $title }”这一项 te 无法代劳，未做任何更改。可以先运行 `{ $command }`
save-nothing-to-take = 没有需要更改的设置。
save-taken = 已为所有仓库的新会话设置 { $settings }。仓库自己的设置和会话中手动选择的仍然优先；`{ $te } save undo` 可全部恢复。
save-taken-on = 已于 { $day } 采用。
save-and = { $first }{ $second }
save-not-taken = 没有采用过名为 { $name } 的措施，未做任何更改{ $count ->
        [0] {""}
       *[other] 。采用措施后编号会变，请按名称撤销：{ $names }
    }
save-nothing-to-undo = 没有需要恢复的设置。
save-undone = 已恢复原状：{ $changes }。
save-undone-in-window = 已恢复原状。
save-changed-since = 你后来改过 { $keys }，所以保留你的设置。

since-heading = 自 { $day } 起已采用：{ $settings }
since-no-session = 此后还没有新会话。有了之后，`{ $te } save` 会对比前后每次提问的费用和质量迹象。
since-per-prompt = 每次提问的费用
since-cost = { $cost }（共 { $count } 次）
since-count = { $count }/{ $of }
since-line = { $what }：此前 30 天 { $before }，此后 { $since }。
since-no-trial = 这不是试验，因为前后的任务也不同。`{ $te } trial` 才能公平地衡量一项设置。

## What te has saved

saved = 假设模型的步骤不变，自 { $day } 起，te { $effect }。
saved-no-spending = te 安装于 { $day }，此后还没有带价格的用量。
saved-nothing = 自 { $day } 起（{ $whole }）te 没有压缩过会话，所以不计任何节省。
effect-saved = 估计节省了 { $amount }，占{ whole-without } 的 { $share }
effect-added = 到目前为止估计多花了 { $amount }，相当于{ whole-without } 的 { $share }
whole-without = { $worth ->
        [true] 原本按厂商价格折合的
       *[false] 原本要花费的
    } { $whole }
whole-spent = { $worth ->
        [true] 按厂商价格折合的用量
       *[false] 总花费
    } { $cost }
compactions-latest = 以上是 { $all } 次中最近的 { $shown } 次；`{ $command }` 可列出全部。
status-saved = 节省
status-route = 请求
status-route-set = 按你在 te 中的设置，新会话使用 { $settings }，除非你在会话中另选
status-hours = 高峰时段
status-hours-wait = 无人值守的运行会等到高峰结束
status-budget-unenforced = { $used }；未生效，因为 DSH 没有运行 te
uninstall-budgets = 你的预算不再生效。

## Bare te

overview-what = te 让 DeepSeek Harness（DSH）更省钱，并告诉你钱花在了哪里。
overview-month = 本月
overview-next = 下一步
overview-more = `{ $te } status` 显示它在本仓库做了什么，`{ $te } --help` 列出所有命令。
next-install = 运行 `{ $te } install`，把它装进 DSH。
next-doctor = DSH 无法运行 te。请运行 `{ $te } doctor`。
next-save = 运行 `{ $te } save`。{ $spent }，估计可节省 { $saving }，即 { $share }。
next-prices = 运行 `{ $te } prices`，因为有些模型还没有价格。
next-use = 照常使用 DSH，之后用 `{ $te } why` 查看钱花在了哪里。
next-budget = 给每天的费用设个上限，如 `{ $te } config set budget_day=5`。
next-why = 无需任何操作。`{ $te } why` 可查看钱花在了哪里。

## What te install and te replay say of compacting

bill-setting = 长会话：{ $setting }。
install-next = 下一步：{ $next }
replay-fixed = compact_at={ $size } 本会压缩 { $of } 个会话中的 { $count } 个。只有 auto 才有节省的估算。
replay-compacted = 其中 { $count } 个会话 te 已经压缩过，效果见 `{ $te } why`。
replay-not-applied = te 目前已关闭或处于仅记录模式，所以在新会话中不会做这些事。
