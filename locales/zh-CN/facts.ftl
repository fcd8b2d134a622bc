facts-nothing-to-distill = 没有可发送的内容：提炼模型需要两个执行过命令的会话。
facts-would-distill = 将发给提炼模型的内容：
facts-size = { $count } 条经验（约 { $tokens } token）
facts-heading-none = { $repository } 还没有可提供给下一个会话的经验（已读取 { $sessions } 个会话）。
facts-heading = { $repository } 的下一个会话将获得 { $size }：
facts-heading-off = te 在 { $repository } 中已关闭或仅记录，会话不会获得这 { $size }：
facts-heading-tracked = 跟踪中
facts-about = { $family }，{ $state }；{ $why }
facts-about-seen = { $family }，{ $state }，在 { $sessions } 个会话中出现过（最近一次 { $last }）；{ $why }
facts-shown = 会告诉模型
facts-own-not-shown = 不会告诉模型：你已让 te 忘掉它，或 microskills 已关闭
facts-only-hint = 仅在出错时提示：{ $reason }
facts-not-shown = 不会告诉模型：{ $reason }
withheld-seldom = 需要在 { $needed } 个会话中出现，目前只有 { $sessions } 个
facts-unknown = { $repository } 中没有经验 { $id }，未做任何更改；可用 `{ $te } facts` 查看
facts-forgot = 已忘掉 { $count } 条经验，对新会话生效。
facts-restored = 已恢复 { $count } 条经验，对新会话生效。
facts-line-length = 每条经验应为 1 到 { $most } 字节（一个汉字占 3 字节），这条有 { $bytes } 字节
facts-line-secret = 其中似乎含有密钥，而这条经验会在每个会话中发给模型
facts-too-many = 你已经写了 { $most } 条经验；请先用 `{ $te } facts forget` 去掉一条
facts-added = 已添加，id 为 { $id }，对新会话生效。
withheld-forgotten = 你已让 te 忘掉它
withheld-off = microskills 设置不包含这类经验
withheld-retired = 已被后来的会话推翻
withheld-untested = 还需要一个会话来验证
withheld-rare = 很少用得上
withheld-contradicted = 最近一次验证的结果与它不符
withheld-no-repair = 还没有确定在本机可行的解决办法
withheld-program-there = 该程序现在已在 PATH 中
withheld-file-there = 该文件现在已存在
withheld-stale = 无法验证，最近也没有再出现
withheld-too-large = 超出了长度上限
facts-family = { $key ->
        [your-own] 手动添加
        [form-repair] 命令写法
        [prerequisite] 前置条件
        [missing-program] 缺少程序
        [boundary] 访问限制
        [empty-probe] 无效查找
        [argument-repair] 参数修正
        [environment-value] 环境变量
        [distilled] 模型提炼
       *[other] { $name }
    }
facts-state = { $state ->
        [active] 生效中
        [candidate] 候选
        [retired] 已停用
       *[other] { $state }
    }
