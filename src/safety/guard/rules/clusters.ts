import { COMPOSE_PROGRAMS, DOCKER } from '../../shell/containers.ts';
import type { Rule } from '../types.ts';

const EVERY_CONTAINER = new RegExp(String.raw`\$\((?:${DOCKER}) (?:ps|container ls)(?: -[aq]+| --all| --quiet)+\)`);

const KUBECTL = 'kubectl|k|oc|kubecolor|kubectl.exe';

export const CLUSTER_RULES: Rule[] = [
  {
    id: 'cluster.delete',
    harm: 'delete workloads or stored data in a cluster',
    safer: 'Preview with `--dry-run=client`. To restart something, use `kubectl rollout restart`.',
    match: [
      `${KUBECTL} delete`,
      `${KUBECTL} replace --force`,
      `${KUBECTL} apply --prune`,
      `${KUBECTL} drain --force|--delete-emptydir-data|--delete-local-data`,
      'oc delete-project',
      'microk8s|minikube|k3s|k0s kubectl delete ns|namespace|pvc|pv',
      'helm uninstall|delete|del|un',
      'helmfile destroy|delete',
      'argocd app|appset|proj|cluster delete|rm',
      'flux delete|uninstall',
      'istioctl|linkerd|cilium uninstall',
      'kapp|kn|tk|skaffold ** delete',
      'velero ** delete',
    ],
    stops: ['kubectl delete -f k8s/', 'kubectl -n shop delete sts db', 'helm uninstall shop'],
    passes: ['kubectl delete pod web-1', 'helm uninstall shop --dry-run'],
  },
  {
    id: 'cluster.destroy',
    harm: 'delete a whole cluster or reset one of its nodes',
    safer: 'Stop it instead, or make a second cluster under another name.',
    match: [
      'kops|clusterctl|rosa delete',
      'kind delete clusters --all|-A',
      'k3d cluster delete --all|-a',
      'minikube delete --all|--purge',
      'kubeadm|talosctl|microk8s|k0s|k0sctl reset',
      'rke remove',
      'k3s-uninstall.sh|rke2-uninstall.sh',
      'openshift-install destroy',
      `${DOCKER} swarm leave --force|-f`,
      `${DOCKER} stack|service rm|remove|down`,
    ],
    stops: ['kops delete cluster shop --yes', 'kubeadm reset -f'],
    passes: ['minikube stop'],
  },
  {
    id: 'containers.volumes',
    harm: 'delete container volumes and the data in them',
    safer: 'Leave the volumes out: `docker compose down` and `docker system prune` keep them by default.',
    match: [
      `${DOCKER} volume rm|remove|prune`,
      `${DOCKER} system prune --volumes`,
      `${DOCKER} compose down|rm -v|--volumes`,
      `${COMPOSE_PROGRAMS}|sail down|rm -v|--volumes`,
      `${DOCKER} rm -v|--volumes`,
      `${DOCKER} container rm -v|--volumes`,
      'podman system|machine reset',
      'podman machine rm',
    ],
    stops: ['docker compose -f dev.yml down -v', 'docker volume prune -f'],
    passes: ['docker compose down --remove-orphans', 'docker image prune -f'],
  },
  {
    id: 'containers.all',
    harm: "remove every container on the machine, other projects' too",
    safer: 'Name the containers, or filter them by label.',
    match: [
      [`${DOCKER} rm -f|--force`, EVERY_CONTAINER],
      [`${DOCKER} container rm -f|--force`, EVERY_CONTAINER],
      'podman rm -a|--all -f|--force',
    ],
    stops: ['docker rm -f $(docker ps -aq)'],
    passes: ['docker rm -f web'],
  },
];
